/* A step that takes n microseconds by the clock, of which its region is a small part. */
#include "offbench.h"

#include <time.h>

#define ARRAYS IN(int, from, 1) OUT(int, to, 1)

static double microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e6 * (double)now.tv_sec + 1e-3 * (double)now.tv_nsec;
}

STEP {
    double end = microseconds() + (double)n;
    OFFLOAD(1)
    for (size_t i = 0; i < 1; i++)
        to[i] = from[i];
    while (microseconds() < end)
        continue;
}
