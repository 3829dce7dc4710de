/* Interleaves the iterations that a thread owns. Each run of statements becomes an element loop
 * over those iterations, and an inner loop whose bounds they share runs once for all of them.
 *
 *   float sum = 0;                       float sum[4];
 *   for (k = 0; k < n; k++)              for (u = 0; u < 4; u++) sum[u] = 0;
 *       sum += a[k * n + j];        =>   for (k = 0; k < n; k++)
 *   b[j] = sum;                              for (u = 0; u < 4; u++) sum[u] += a[k * n + j + u];
 *                                        for (u = 0; u < 4; u++) b[j + u] = sum[u];
 */
#ifndef UNROLL_AND_JAM_H
#define UNROLL_AND_JAM_H

#include "source/transform/step.h"

StepValidator validate_unroll_and_jam;
StepApplier apply_unroll_and_jam;

#endif
