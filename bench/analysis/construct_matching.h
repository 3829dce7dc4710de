/* Finds the constructs of one run of a program in a run of its edited source. */
#ifndef CONSTRUCT_MATCHING_H
#define CONSTRUCT_MATCHING_H

#include "results/row.h"

/* Constructs that do the same work, as rows in source order. A side has several only if a guarded
 * rewrite has fused or distributed regions. */
typedef struct {
    GPtrArray *old_rows, *new_rows;
} ConstructMatch;

/* Matches the rows for which row_is_construct holds, which must each have an `identity`. Returns an
 * array of ConstructMatch. A construct that is added, removed or ambiguous is in none of them. */
GPtrArray *match_constructs(const GPtrArray *old_rows, const GPtrArray *new_rows);

#endif
