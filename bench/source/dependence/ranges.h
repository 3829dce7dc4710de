/* Bounds polynomials over the iterations of loops. */
#ifndef RANGES_H
#define RANGES_H

#include "source/dependence/effects.h"

typedef struct {
    const Polynomial *low, *high;
} Bounds;

const Atom *get_index_atom(const Loop *loop, bool is_primed);

/* Returns the least and the greatest value that the loop's index can have; null if unknown. */
Bounds get_index_bounds(const Effects *effects, const Loop *loop);

/* Returns whether no variable in `polynomial`, other than the indices of `loops`, changes while
 * the loop at `first` runs. `loops` is an array of NODE_FOR. */
bool follows_from_indices(const Polynomial *polynomial, const GPtrArray *loops, guint first);

/* Returns the bounds of `polynomial` over `loops`, from the innermost to `first`; null if they are
 * unknown. Adds the guards on the signs of the indices' coefficients. */
Bounds find_bounds(const Target *target, const Effects *effects, const Polynomial *polynomial,
                   const GPtrArray *loops, guint first, Preconditions *preconditions);

/* Requires `polynomial` >= 0 in every iteration of `loops`, which may be null. Returns false if
 * that is certainly violated or the host cannot test it. */
bool require_nonnegative(const Target *target, const Effects *effects, const Polynomial *polynomial,
                         const GPtrArray *loops, Preconditions *preconditions);

/* Requires that no 32-bit arithmetic wraps in the access's subscripts. */
bool require_no_wrapping(const Target *target, const Effects *effects, const Access *access,
                         Preconditions *preconditions);

/* Replaces each named constant by its value in this build. The guards for those values are added
 * to `preconditions`, which may be null. */
const Polynomial *substitute_constants(const Target *target, const Polynomial *polynomial,
                                       Preconditions *preconditions);

/* Returns the loop's trip count if it is a constant of at most 9 in this build; else 0. The guards
 * for named constants are added to `preconditions`, which may be null. */
int count_short_trips(const Target *target, const Loop *loop, Preconditions *preconditions);

#endif
