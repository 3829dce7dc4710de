/* Counts iterations for the values that a region's variables had in a run. */
#ifndef ITERATION_COUNTS_H
#define ITERATION_COUNTS_H

#include "source/dependence/effects.h"

typedef struct {
    const char *name;
    double value;
} NamedValue;

typedef struct {
    const Effects *effects;
    const GArray *values; /* of NamedValue: integer variables from outside the region */
} Evaluation;

/* Returns how often the body of the innermost of `loops`, which are nested NODE_FORs, runs. Unless
 * `expression` is null, a loop counts only if that depends on its index. Returns NaN if a bound is
 * not known. */
double count_iterations(const Evaluation *evaluation, const GPtrArray *loops,
                        const Node *expression);

/* Returns the number of integers from the least to the greatest value that `polynomial`, which is
 * affine in each index, has in `loops`; or NaN. */
double measure_extent(const Evaluation *evaluation, const GPtrArray *loops,
                      const Polynomial *polynomial);

#endif
