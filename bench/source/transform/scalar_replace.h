/* Keeps an array element that an inner loop updates in a variable.
 *
 *   for (k = 0; k < n; k++)              float c_new = c[i];
 *       c[i] += a[k];               =>   for (k = 0; k < n; k++)
 *                                            c_new += a[k];
 *                                        c[i] = c_new;
 */
#ifndef SCALAR_REPLACE_H
#define SCALAR_REPLACE_H

#include "source/transform/step.h"

StepValidator validate_scalar_replace;
StepApplier apply_scalar_replace;

#endif
