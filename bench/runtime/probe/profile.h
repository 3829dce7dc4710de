/* Updates the profile counters of ledger.h. */
#ifndef OB_PROFILE_H
#define OB_PROFILE_H

#include "ledger.h"
#include "libomptarget.h"
#include "redundancy.h"

void ob_ledger_open(const char *folder, double start_s, double empty_s);
struct ob_site *ob_ledger_site(const char *place);

/* Counts a call of a region as it begins, and gives its group and number; then enters its time. */
struct ob_group *ob_ledger_call(struct ob_site *site, const struct ob_start *start, long *number);
void ob_ledger_time(struct ob_site *site, struct ob_group *group, long number, double seconds);

/* The item of a map clause that caused an operation. Both members are 0 if it is unknown. */
struct ob_map_item {
    const char *name;
    int64_t kind;
};

/* Adds `operation` to the counters of `site`. Returns the seconds that this took. */
double ob_profile_operation(struct ob_site *site, struct ob_map_item item,
                            const struct ob_operation *operation);

/* Records the start of device code on `device`, or its end if `has_ended`. */
void ob_profile_kernel(int device, bool has_ended);

/* Called before the memory at `device_address` is freed or overwritten, to detect device writes
 * that are discarded. It may call omp_target_memcpy. Returns the seconds that it took. */
double ob_profile_discarded_copy(const void *device_address);

/* Stores the expression of the map name `mapped` in `name`, or "" if it is unknown or too long. */
void ob_ledger_name(char name[OB_NAME_BYTES], const char *mapped);

#endif
