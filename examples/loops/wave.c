/* A step of the wave equation, of fourth order in space and in place. SIZES=8192 on a GPU. */
#include "offbench.h"

#define ARRAYS IN(float, now, n * n) IN(float, speed, n * n) INOUT(float, other, n * n)
#define FLOPS (15.0 * n * n)

STEP {
    OFFLOAD(2)
    for (size_t i = 2; i < n - 2; i++) {
        INNER()
        for (size_t j = 2; j < n - 2; j++) {
            OBSERVE();
            size_t at = i * n + j;
            float near = now[at - 1] + now[at + 1] + now[at - n] + now[at + n];
            float far = now[at - 2] + now[at + 2] + now[at - 2 * n] + now[at + 2 * n];
            float curvature = 4.0f / 3 * near - 1.0f / 12 * far - 5 * now[at];
            other[at] = 2 * now[at] - other[at] + speed[at] * curvature;
        }
    }
}
