/* The teams have no parallel loop.
 *
 * cause: one-thread-a-team */
#include "offbench.h"

#ifndef CURED
#define CURED 0
#endif
#define ARRAYS IN(float, a, n) OUT(float, b, n)

STEP {
    OWN_DIRECTIVE(1)
#if CURED
#pragma omp target teams distribute parallel for
#else
#pragma omp target teams distribute
#endif
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
        b[i] = 2 * a[i];
    }
}
