/* Estimates how well a nest uses a GPU, from its parallelism and its coalescing alone. */
#ifndef COST_MODEL_H
#define COST_MODEL_H

#include "source/ir/loop_nest.h"

/* Returns 1 for a nest that fills the device with coalesced accesses, and else the factor by which
 * it is likely to be slower; or NaN if a trip count is not known. `values` is an array of
 * NamedValue, and `capacity` is the number of threads that the device holds. */
double estimate_cost(const LoopNest *nest, const GArray *values, double capacity);

#endif
