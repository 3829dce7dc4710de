/* The brightest pixel of each 2 x 2 square of an image. SIZES=8192 on a GPU. */
#include "offbench.h"

#define ARRAYS IN(float, image, 4 * n * n) OUT(float, pooled, n * n)

STEP {
    OFFLOAD(2)
    for (size_t y = 0; y < n; y++) {
        INNER()
        for (size_t x = 0; x < n; x++) {
            OBSERVE();
            const float *top = image + 4 * y * n + 2 * x, *bottom = top + 2 * n;
            pooled[y * n + x] = fmaxf(fmaxf(top[0], top[1]), fmaxf(bottom[0], bottom[1]));
        }
    }
}
