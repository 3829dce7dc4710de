/* The files that a build read, by their content. Dates prove nothing: an older header can be moved
 * over a newer one. */
#ifndef INPUTS_H
#define INPUTS_H

#include "toolchain/unit.h"

typedef struct {
    const char *listed; /* as the compiler named it, with the unit's own folder left off */
    const char *path;
    const char *hash;
} Input;

/* The inputs that were recorded when the unit was built; null if any has changed since. */
GPtrArray *inputs_if_unchanged(const Toolchain *toolchain, const Unit *unit);

/* The inputs of a build that has just ended. They are recorded, unless one of them was written
 * after `began`, in seconds since the epoch. */
GPtrArray *inputs_record(const Toolchain *toolchain, const Unit *unit, double began);

/* Whether the file is the user's: beside the kernel, or found through CFLAGS. */
bool input_is_own(const Toolchain *toolchain, const Input *input);

/* A hash of the sources that the unit read, apart from the system's headers and the runtime's. */
const char *inputs_source_id(const Toolchain *toolchain, const Unit *unit);

#endif
