/* Makes a placement, and its narrowed map types, hold in other builds. */
#ifndef PLACEMENT_BUILDS_H
#define PLACEMENT_BUILDS_H

#include "source/transform/placement_sections.h"

Preconditions check_other_builds(const PlacementCheck *check);

/* Drops the copies of values that are undefined or dead, if that holds in each build that gets the
 * placement. */
void narrow_map_types(PlacementCheck *check);

#endif
