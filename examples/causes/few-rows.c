/* Only the 16 rows are shared out. The cure shares out their elements too.
 *
 * cause: too-few-threads */
#include "offbench.h"

#ifndef CURED
#define CURED 0
#endif
#define ARRAYS IN(float, a, n) OUT(float, b, n)

STEP {
#if CURED
    OFFLOAD(1, collapse(2))
#else
    OFFLOAD(1)
#endif
    for (size_t row = 0; row < 16; row++)
        for (size_t col = 0; col < n / 16; col++) {
            OBSERVE();
            b[row * (n / 16) + col] = 2 * a[row * (n / 16) + col];
        }
}
