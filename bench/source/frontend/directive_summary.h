/* What the directives in a row of results ask for. Stored rows have only their text. */
#ifndef DIRECTIVE_SUMMARY_H
#define DIRECTIVE_SUMMARY_H

#include "source/ir/directive.h"

typedef struct {
    const Directive *first; /* null if there is none */
    GPtrArray *directives;
    int leaves;       /* of all of the directives */
    int clause_kinds; /* likewise */
    int inner_leaves; /* of those after the first that distributes a loop */
    int collapse_depth;
} DirectiveSummary;

/* `directives` are joined by semicolons, each without `#pragma omp`. The result is cached. */
const DirectiveSummary *summarize_directives(const char *directives);

/* Returns the literal value of the first clause of `kind`; or 0. */
gint64 get_clause_count(const DirectiveSummary *summary, ClauseKind kind);

#endif
