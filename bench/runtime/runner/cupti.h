/* The GPU's own account of kernels, through CUPTI. */
#ifndef OB_CUPTI_H
#define OB_CUPTI_H

#include <stdbool.h>

struct ob_profile {
    double seconds;              /* summed over the kernels; NaN if any record was dropped */
    int registers, shared_bytes; /* of the longest kernel */
};

/* False without CUPTI, or when a profiler already holds it. From then on each launch takes 5 to
 * 20 us longer. */
bool ob_cupti_start(void);

/* The kernels since the last call, but for the first. That launch takes 0.2 ms longer, while CUPTI
 * sets up a new buffer, so it must not be one that is timed. */
struct ob_profile ob_cupti_take(void);

#endif
