/* Finds and parses a file's pragmas, also those that macros make. */
#ifndef DIRECTIVE_PARSER_H
#define DIRECTIVE_PARSER_H

#include "source/ir/unit.h"

/* Fills `file->directives`. The unit must have all of its macro definitions. */
void read_directives(const TranslationUnit *unit, SourceFile *file);

/* Parses what follows `omp`, without macros. */
const Directive *parse_directive_text(const char *words);

/* Sets the directive's statement, and the symbols of its list items. */
void resolve_directive(Directive *directive, const Node *statement);

#endif
