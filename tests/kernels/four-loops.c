/* A nest of four loops, whose constant can come from CFLAGS and a header found through them. */
#include "offbench.h"

#ifndef SHIFT
#define SHIFT 1
#endif

#define ARRAYS IN(short, from, n * n * n * n) OUT(short, to, n * n * n * n)

STEP {
    OFFLOAD(4)
    for (size_t a = 0; a < n; a++)
        for (size_t b = 0; b < n; b++)
            for (size_t c = 0; c < n; c++)
                for (size_t d = 0; d < n; d++) {
                    OBSERVE();
                    to[((a * n + b) * n + c) * n + d] =
                        (short)(from[((d * n + c) * n + b) * n + a] + SHIFT);
                }
}
