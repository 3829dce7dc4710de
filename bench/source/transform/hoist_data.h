/* Keeps arrays on the device across the constructs that map them, from the outermost statements and
 * the outermost function where that is valid.
 *
 *   for (t = 0; t < steps; t++) {        #pragma omp target data map(tofrom: u[0:n])
 *       step(n, u);                 =>   for (t = 0; t < steps; t++) {
 *       sum += u[0];                         step(n, u);
 *   }                                    #pragma omp target update from(u[0:1])
 *                                            sum += u[0];
 *                                        }
 *
 * The constructs keep their maps, which transfer nothing while the array is present. */
#ifndef HOIST_DATA_H
#define HOIST_DATA_H

#include "source/ir/placement.h"
#include "source/ir/unit.h"

/* An array that several constructs, or a construct in a loop, map and that is not hoisted. */
typedef struct {
    const Directive *construct;
    Section section; /* in the names of the construct's function */
    const char *reason;
} KeptMap;

typedef struct {
    GPtrArray *placements; /* each may have assumptions */
    GPtrArray *kept_maps;
} DataPlan;

/* Only the arrays that `constructs`, an array of Directive, map are considered. Every placement's
 * assumptions are granted. */
DataPlan plan_data_placement(const Codebase *codebase, const GPtrArray *constructs,
                             int granted_assumptions);

#endif
