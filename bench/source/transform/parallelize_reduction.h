/* Makes several threads of a team share each inner loop of an iteration. The partial results of the
 * loop's reductions wait in shared memory.
 *
 *   sum = 0;                             parallel for (part = 0; part < 32; part++) {
 *   for (k = 0; k < n; k++)                  sum_part = 0;
 *       sum += a[i * n + k];        =>       for (k = part; k < n; k += 32)
 *   y[i] = sum;                                  sum_part += a[i * n + k];
 *                                            sum_parts[part] = sum_part;
 *                                        }
 *                                        sum = 0; COMBINE sum_parts INTO sum; y[i] = sum;
 */
#ifndef PARALLELIZE_REDUCTION_H
#define PARALLELIZE_REDUCTION_H

#include "source/transform/step.h"

StepValidator validate_parallelize_reduction;
StepApplier apply_parallelize_reduction;

#endif
