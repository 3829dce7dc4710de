/* An input that the device has already is sent again.
 *
 * cause: transfers */
#include "offbench.h"

#ifndef CURED
#define CURED 0
#endif
#define ARRAYS IN(float, a, n) OUT(float, b, n)

STEP {
#if !CURED
#pragma omp target update to(a[0 : n])
#endif
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
        b[i] = 2 * a[i];
    }
}
