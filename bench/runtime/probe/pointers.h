/* Finds accesses of a region to untracked memory: memory that OpenMP did not allocate on the
 * region's device, and that the snapshot therefore neither restores nor compares. The functions
 * that search require a snapshot (state.h). */
#ifndef OB_POINTERS_H
#define OB_POINTERS_H

#include "libomptarget.h"

#include <stdbool.h>

/* Records that the program has `requires unified_shared_memory`. */
void ob_record_unified_memory(void);

/* Records that the runtime attached a pointer with the device value `address`. That value lies
 * outside the pointee's buffer if the mapped section does not start at index 0. */
void ob_record_attached_pointer(const void *address);

/* Returns the reason for refusal if an argument of `start` refers to untracked memory, or null. */
const char *ob_find_untracked_argument(const struct ob_start *start);

/* Overwrites each pointer to untracked memory in the first 4 KiB of each buffer with an invalid
 * address, and returns true if there was one. Mapped structures often hold host pointers that the
 * device never uses, so only a crash of the next launch shows an access. */
bool ob_invalidate_untracked_pointers(int device);

#endif
