/* Detects transfers that move no new data, and repeated allocations. The caller serializes all
 * calls except ob_compare_device_copy. */
#ifndef OB_REDUNDANCY_H
#define OB_REDUNDANCY_H

#include "ledger.h"

#include <stddef.h>

enum ob_move { OB_ALLOCATE, OB_SEND, OB_FETCH, OB_RELEASE, OB_COPY_ON_DEVICE };

/* A completed data operation. */
struct ob_operation {
    enum ob_move move;
    const void *host_address; /* null if the operation involves no host memory */
    const void *device_address;
    int device;
    size_t bytes;
    double seconds;
    /* OB_COPY_ON_DEVICE copies from here to `device_address`. A copy that is staged on the host is
     * two operations, each with one of these addresses null. */
    const void *source_address;
};

/* Compares `operation` with the previous one on the same host range, and updates the tallies of
 * `flow`. `overhead_s` is the time that comparisons have taken so far. */
void ob_tally_operation(struct ob_flow *flow, const struct ob_operation *operation,
                        double overhead_s);

/* A sample of the bytes that were sent to a device address. */
struct ob_sent_sample;

/* Removes and returns the sample for `device_address`. Returns null if there is none. */
struct ob_sent_sample *ob_take_sent_sample(const void *device_address);

/* Records whether the device copy, which is about to be freed or overwritten, still equals
 * `sample`, and frees `sample`. If it does not, sending the same bytes again resets the array. */
void ob_compare_device_copy(struct ob_sent_sample *sample);

#endif
