/* Prints directives. */
#ifndef DIRECTIVE_PRINTER_H
#define DIRECTIVE_PRINTER_H

#include "source/ir/target.h"

/* Returns the directive's clauses on one line, each after a space. */
const char *print_clauses(const Directive *directive);

/* Returns what follows `omp`, on one line. */
const char *print_directive(const Directive *directive);

/* Adds the edits that turn the directives of the source statement `source` into `directives`. What
 * a directive keeps of its origin keeps its layout. */
void add_directive_edits(GPtrArray *edits, const Target *target, const Node *source,
                         const GPtrArray *directives);

#endif
