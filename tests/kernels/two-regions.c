/* A product that is summed in memory, which reshaping speeds up many times; and a plain copy. */
#include "offbench.h"

#define ARRAYS IN(float, a, n * n) IN(float, b, n * n) INOUT(float, c, n * n) OUT(float, d, n)

STEP {
    /* Each step adds to c. */

    OFFLOAD(2)
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            for (size_t k = 0; k < n; k++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];

    /* The diagonal. */

    OFFLOAD(1)
    for (size_t i = 0; i < n; i++)
        d[i] = c[i * n + i];
}
