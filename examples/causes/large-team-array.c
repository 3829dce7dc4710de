/* Each team declares far more team memory than it uses.
 *
 * cause: low-occupancy */
#include "offbench.h"

#ifndef CURED
#define CURED 0
#endif
#define ARRAYS IN(float, a, n) OUT(float, b, n)

#if CURED
enum { ROOM = 128 };
#else
enum { ROOM = 11000 };
#endif

STEP {
    OWN_DIRECTIVE(1)
#pragma omp target teams distribute thread_limit(128)
    for (size_t first = 0; first < n / 128 * 128; first += 128) {
        float staged[ROOM];
#pragma omp parallel for
        for (int i = 0; i < 128; i++) {
            OBSERVE();
            staged[i] = a[first + i];
        }
#pragma omp parallel for
        for (int i = 0; i < 128; i++)
            b[first + i] = staged[127 - i];
    }
}
