/* Translates libclang's cursors and types to the enums of syntax.h. */
#ifndef OB_CURSORS_H
#define OB_CURSORS_H

#include "syntax.h"

#include <clang-c/Index.h>
#include <stdbool.h>

enum ob_node_kind get_node_kind(CXCursor cursor);
enum ob_operator get_operator(CXCursor cursor);
bool is_assignment(CXCursor cursor);
enum ob_type_class get_type_class(CXType canonical);
enum ob_symbol_kind get_symbol_kind(CXCursor declaration);
int get_symbol_flags(CXCursor declaration);

/* Returns whether `cursor` is an integer constant, and stores its value. */
bool evaluate_integer(CXCursor cursor, long long *value);

#endif
