/* Measures how far rounding can move each output of the serial loop.
 *
 * The loop is run again with every operation rounded up, and again with every one rounded down.
 * Elements of like magnitude pool what those passes show, because one element's errors can cancel
 * by luck. An output too small to pool gets more passes, which round at random, or add up
 * its terms in other orders. */
#ifndef OB_ROUNDING_H
#define OB_ROUNDING_H

#include "common/arrays.h"
#include "common/expected.h"

/* Sets an output's ceiling and floor, and allows any error below them. */
void ob_allow_tolerance(const struct ob_arrays *arrays, const struct ob_expected *expected,
                        int which);

/* The compilations of the loop. One that does not compile has no step. */
struct ob_models {
    struct ob_kernel plain;
    struct ob_kernel dithered;  /* to round at random */
    struct ob_kernel reordered; /* in parallel, so that its sums are in another order */
    struct ob_kernel wide;      /* with every float a double */
    bool relaxed;               /* the variants are built with fast-math */
};

/* Whether any output has too few elements to pool, as the result of a reduction has. */
bool ob_has_small_output(const struct ob_shape *shape);

/* Sets the allowance of every output from passes of the loop, which takes `seconds` as written.
 * Returns whether the ceiling is below what rounding explains, for any of them. */
bool ob_allow_rounding(const struct ob_models *models, const struct ob_arrays *arrays,
                       const struct ob_expected *expected, double seconds);

#endif
