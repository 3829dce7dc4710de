/* Fuses consecutive regions whose loops have the same iterations into one target.
 *
 *   #pragma omp target ...               #pragma omp target ...
 *   for (i = 0; i < n; i++)              for (i = 0; i < n; i++) {
 *       t[i] = 3 * a[i];            =>       t[i] = 3 * a[i];
 *   #pragma omp target ...                   b[i] = t[i] + a[i];
 *   for (k = 0; k < n; k++)              }
 *       b[k] = t[k] + a[k];
 *
 * Each iteration keeps the order of its statements, so the result is the same if the fused loops
 * carry no dependence. Only a launch can replace the new target. */
#ifndef FUSE_REGIONS_H
#define FUSE_REGIONS_H

#include "source/ir/target.h"

/* Returns a new Target for each longest run of `targets` that can be fused and shares an array. */
GPtrArray *find_fused_targets(const GPtrArray *targets);

#endif
