/* On a CPU, strip-mines a jammed inner loop, and moves each slice inside the SIMD loop. The block
 * is then a tile in the cache, and each of its sums stays in a register for a whole slice. What all
 * rows load is first packed into adjacent elements.
 *

 *   for (k = 0; k < n; k++)              for (k_slice = 0; n - k_slice >= 8; k_slice += 8)
 *       simd for (u = 0; ...)       =>       simd for (u = 0; ...)
 *           sum[u] += a[k] * b[k][u];            for (k = k_slice; k < k_slice + 8; k++)
 *                                                    sum[u] += a[k] * b[k][u];
 */
#ifndef SINK_SLICES_H
#define SINK_SLICES_H

#include "source/transform/step.h"

StepValidator validate_sink_slices;
StepApplier apply_sink_slices;

#endif
