/* Whether an array's values matter before and after a range of statements. */
#ifndef ARRAY_LIVENESS_H
#define ARRAY_LIVENESS_H

#include "source/dataflow/points_to.h"
#include "source/ir/placement.h"

typedef struct {
    bool is_defined_before, is_live_after;
} ArrayLiveness;

/* `origins` are the array's. Both members are true unless the range's function owns the array. */
ArrayLiveness find_array_liveness(PointsTo *points_to, const GPtrArray *origins,
                                  const Placement *range);

#endif
