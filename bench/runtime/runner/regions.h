/* What each target region of a step did, by its line. libgomp tells nothing of the kind, so with
 * GCC a step has no regions here. */
#ifndef OB_REGIONS_H
#define OB_REGIONS_H

#include "marks.h"

#include <ob/trace.h>

enum { OB_MAX_REGIONS = 64 }; /* further ones count as the last */

struct ob_region {
    const void *id;
    int calls;
    double seconds;
    size_t to_device, from_device;
    struct ob_workers workers;
};

/* One launch of a step. */
struct ob_launch {
    double seconds;
    struct ob_trace trace;
    struct ob_workers workers; /* of the whole step, where it has no regions */
    bool fell_back;            /* some region ran on the host */
    int fallback_line;         /* of that region, or 0 */
    int count;
    struct ob_region region[OB_MAX_REGIONS];
};

/* Runs the step once. An observed compilation also gives the workers. */
void ob_launch(struct ob_launch *launch, const struct ob_kernel *kernel, size_t n,
               void *const *data);

/* The line of a region's directive; 0 if it is not known. */
int ob_region_line(const struct ob_region *region);

#endif
