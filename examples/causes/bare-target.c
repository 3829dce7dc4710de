/* A bare target runs on one thread.
 *
 * cause: serial-region */
#include "offbench.h"

#ifndef CURED
#define CURED 0
#endif
#define ARRAYS IN(float, a, n / 64) OUT(float, b, n / 64)

STEP {
    OWN_DIRECTIVE(1)
#if CURED
#pragma omp target teams distribute parallel for
#else
#pragma omp target
#endif
    for (size_t i = 0; i < n / 64; i++)
        b[i] = 2 * a[i];
}
