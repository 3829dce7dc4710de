#ifndef BUILD_H
#define BUILD_H

#include "toolchain/unit.h"

/* Builds the units that are out of date, in parallel, and opens what each has made. A unit that
 * does not compile gets its `error`. */
void build_units(const Toolchain *toolchain, const GPtrArray *units);
void build_unit(const Toolchain *toolchain, Unit *unit);

#endif
