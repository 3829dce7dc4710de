/* Keeps the variables of a launch mapped across several launches, as `target data` does. */
#ifndef OB_MAPPING_H
#define OB_MAPPING_H

#include "libomptarget.h"

#include <stdbool.h>

/* Stores the `count` map types of `kinds` in `result` with `bits` cleared, and returns `result`. */
int64_t *ob_clear_map_bits(int64_t *result, const int64_t *kinds, int count, int64_t bits);

/* Maps the variables of `start`, and returns a copy of `start` whose arrays are on the heap. */
struct ob_start ob_retain_variables(const struct ob_start *start);

/* Undoes ob_retain_variables. If `copy_back` is true, performs the transfers with which the
 * construct ends. */
void ob_release_variables(const struct ob_start *retained, bool copy_back);

/* Returns the device number for the `device` argument of a construct, which may be the default. */
int ob_resolve_device(int64_t device);

int ob_get_launch_device(const struct ob_start *start);

/* Returns the address that the kernel accesses for map item `index`: the device address if the item
 * is mapped, and otherwise the item's own value. */
void *ob_get_device_address(const struct ob_start *start, int index);

#endif
