/* Parses the array sections in a directive's lists, and resolves their names. */
#ifndef SECTION_PARSER_H
#define SECTION_PARSER_H

#include "source/ir/host_value.h"
#include "source/ir/unit.h"

/* Returns a section without a pointer if `item` is not a variable or a member with at most one
 * dimension, whose bounds are HostValues. */
Section parse_section(const Node *function, const Directive *directive, const ListItem *item);

/* Returns the variable, the enumerator or the member that `name` stands for at `offset` in
 * `function`; or null. */
const Symbol *resolve_name(const Node *function, guint offset, const char *name);

/* Returns whether `name` is a macro at that position that expands to numbers and operators. */
bool is_constant_macro(const Node *function, guint offset, const char *name);

#endif
