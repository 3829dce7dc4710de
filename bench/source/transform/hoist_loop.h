/* Makes a parallel inner loop the next level of the nest. It moves outward past serial loops, and
 * is fused with the other parallel loops that have its header.
 *
 *   for (j = 0; j < m; j++)              for (j = 0; j < m; j++) {
 *       c[i][j] *= beta;                     c[i][j] *= beta;
 *   for (k = 0; k < n; k++) {       =>       for (k = 0; k < n; k++) {
 *       float t = a[i][k];                       float t = a[i][k];
 *       for (j = 0; j < m; j++)                  c[i][j] += t * b[k][j];
 *           c[i][j] += t * b[k][j];          }
 *   }                                    }
 *
 * Each value of j keeps the order of its statements, so the result is the same if the new loop
 * carries no dependence. The code around the hoisted loops is repeated for each j. The second loop
 * of a nest may be triangular. */
#ifndef HOIST_LOOP_H
#define HOIST_LOOP_H

#include "source/transform/step.h"

StepValidator validate_hoist_loop;
StepApplier apply_hoist_loop;

#endif
