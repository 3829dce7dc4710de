/* Spreads a shared loop's sum over several teams, for a nest with too few iterations to fill a GPU.
 * A first kernel runs that loop alone, in chunks. A second runs the body, with a loop over the
 * chunks' totals in its position.
 *
 *   shared for (k...) sum += x[k];  =>   teams: shared for (k in chunk) totals[chunk] += x[k];
 *   y[i] = sum;                          shared for (chunk...) sum += totals[chunk];
 *                                        y[i] = sum;
 */
#ifndef SPLIT_REDUCTION_H
#define SPLIT_REDUCTION_H

#include "source/transform/step.h"

StepValidator validate_split_reduction;
StepApplier apply_split_reduction;

#endif
