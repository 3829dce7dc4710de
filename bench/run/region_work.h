/* Combines a region's IR with the values that its variables had in the profile. */
#ifndef REGION_WORK_H
#define REGION_WORK_H

#include "run/program.h"

/* Returns the NamedValues that were the same in all calls of `group`. */
GArray *list_group_values(const struct ob_group *group);

/* Gives each construct's row its operations and bytes for one call, where they can be derived. If
 * any can, measures the device's limits. */
void rate_constructs(Testbed *testbed, const GPtrArray *constructs);

#endif
