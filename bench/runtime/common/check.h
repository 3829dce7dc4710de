/* Compares outputs with the reference, element by element. */
#ifndef OB_CHECK_H
#define OB_CHECK_H

#include "arrays.h"
#include "expected.h"

/* How far each element of a block of `got` is from `expected`: 0 for the same number, or for two
 * NaNs that the step computed; infinity where just one is a number, or just one is written. */
void ob_distances(const struct ob_array *array, const void *got, const void *expected, size_t first,
                  double *distances);

/* Checks every output, by the kernel's own CHECK if it has one. */
struct ob_verdict ob_check_outputs(const struct ob_arrays *arrays,
                                   const struct ob_expected *expected);

#endif
