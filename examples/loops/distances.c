/* The distance from each of n points to each of n others, in 64 dimensions. SIZES=8192 on a GPU. */
#include "offbench.h"

enum { AXES = 64 };

#define ARRAYS IN(float, from, n * AXES) IN(float, to, n * AXES) OUT(float, distance, n * n)
#define FLOPS (3.0 * AXES * n * n)

STEP {
    OFFLOAD(2)
    for (size_t p = 0; p < n; p++) {
        INNER()
        for (size_t q = 0; q < n; q++) {
            OBSERVE();
            float squares = 0;
            for (int axis = 0; axis < AXES; axis++) {
                float gap = from[p * AXES + axis] - to[q * AXES + axis];
                squares += gap * gap;
            }
            distance[p * n + q] = sqrtf(squares);
        }
    }
}
