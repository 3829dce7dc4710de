/* Records how target and data constructs use the array of a walk. */
#ifndef DEVICE_USES_H
#define DEVICE_USES_H

#include "source/dataflow/array_walk.h"

/* Records a directive's maps, and returns the pointers among them that stand for the array. */
GPtrArray *visit_maps(const ArrayWalk *walk, const Directive *directive, bool records_uses);

void visit_target(const ArrayWalk *walk, const Directive *directive);

DataRegion *enter_data_region(const ArrayWalk *walk, const Directive *directive);

/* `closing` is the `exit data`, or the `target data` itself. */
void leave_data_region(const ArrayWalk *walk, const DataRegion *region, const Directive *closing);

#endif
