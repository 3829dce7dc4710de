/* Splits the body of the parallel loops, so that the statements before and after its deepest loop
 * get kernels of their own. A `target data` construct keeps the maps in force across the kernels.
 *
 *   for (i = 0; i < n; i++) {            for (i = 0; i < n; i++)
 *       c[i][i] = 1;                         c[i][i] = 1;
 *       for (j = i + 1; j < n; j++) =>   for (i = 0; i < n; i++)
 *           c[i][j] = f(i, j);               for (j = i + 1; j < n; j++)
 *   }                                            c[i][j] = f(i, j);
 */
#ifndef DISTRIBUTE_H
#define DISTRIBUTE_H

#include "source/transform/step.h"

StepValidator validate_distribute;
StepApplier apply_distribute;

#endif
