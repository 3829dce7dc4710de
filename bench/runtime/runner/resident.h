/* A kernel's arrays while they are on the default device, which may be the host. */
#ifndef OB_RESIDENT_H
#define OB_RESIDENT_H

#include "common/arrays.h"

/* What a user's own program would do for an array: allocate it and send it if it is an input, fetch
 * it if it is an output, and release it. */
void ob_map_enter(const struct ob_arrays *arrays, int which);
void ob_map_fetch(const struct ob_arrays *arrays, int which);
void ob_map_leave(const struct ob_arrays *arrays, int which);

struct ob_resident {
    const struct ob_arrays *arrays;
    void *address[OB_MAX_ARRAYS];  /* on the device */
    void *pristine[OB_MAX_ARRAYS]; /* device copies of the arrays that a launch updates in place */
    uint64_t input_hash[OB_MAX_ARRAYS];
};

/* Maps an array with its guards, and keeps what is needed to undo and to check a launch. */
void ob_resident_add(struct ob_resident *resident, int which);
void ob_resident_remove(struct ob_resident *resident, int which);

/* Undoes a launch: restores arrays updated in place, and poisons outputs and scratch. */
void ob_resident_reset(const struct ob_resident *resident);

/* A hash of every output, computed on the device. */
uint64_t ob_resident_digest(const struct ob_resident *resident);

/* Quits as `wrong` if any launch so far has written to a guard or to an IN array. */
void ob_resident_require_intact(const struct ob_resident *resident);

#endif
