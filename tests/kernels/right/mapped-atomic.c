/* A map clause needs a target, so the race check runs these under teams. */
#include "offbench.h"

#define ARRAYS IN(int, a, n) SCRATCH(int, twice, n) RESULT(long, total)

STEP {
    long sum = 0;
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++)
        twice[i] = 2 * a[i];
    OFFLOAD(1, map(tofrom : sum))
    for (size_t i = 0; i < n; i++) {
#pragma omp atomic
        sum += twice[n - 1 - i];
    }
    *total = sum;
}
