/* Decides whether an array can stay on the device during a range of statements, and how. */
#ifndef PLACEMENT_CHECKS_H
#define PLACEMENT_CHECKS_H

#include "source/dataflow/callers.h"
#include "source/dataflow/points_to.h"
#include "source/ir/placement.h"

typedef struct {
    PointsTo *points_to;
    GPtrArray *data_maps; /* what each data directive of the program may map */
    int granted_assumptions;
    CallerGraph callers;
} PlacementContext;

PlacementContext create_placement_context(const Codebase *codebase, int granted_assumptions);

/* Fills in `placement`, which has its range, or gives it a refusal. `pointers` is the class of the
 * array's pointers, and `copies` has the range's PointerCopies. */
void complete_placement(const PlacementContext *context, Placement *placement,
                        const GPtrArray *pointers, const GArray *copies);

#endif
