/* Every thread adds to one total.
 *
 * cause: contended-atomics */
#include "offbench.h"

#ifndef CURED
#define CURED 0
#endif
#define ARRAYS IN(int, a, n) RESULT(long, total)

STEP {
    long sum = 0;
#if CURED
    OFFLOAD(1, reduction(+ : sum))
#else
    OFFLOAD(1, map(tofrom : sum))
#endif
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
#if !CURED
#pragma omp atomic
#endif
        sum += a[i];
    }
    *total = sum;
}
