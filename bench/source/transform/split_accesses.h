/* Gives a statement's store, and the loads before a call or a division, statements of their own.
 * Jamming can then issue the loads of several iterations together.
 *
 *   y[i] = sinf(x[i]);              =>   float x_in = x[i];
 *                                        float y_new;
 *                                        y_new = sinf(x_in);
 *                                        y[i] = y_new;
 */
#ifndef SPLIT_ACCESSES_H
#define SPLIT_ACCESSES_H

#include "source/transform/step.h"

StepValidator validate_split_accesses;
StepApplier apply_split_accesses;

#endif
