/* A region for each small piece.
 *
 * cause: launch-cost */
#include "offbench.h"

#ifndef CURED
#define CURED 0
#endif
#define ARRAYS IN(float, a, n) OUT(float, b, n)

STEP {
    size_t piece = CURED ? n : n / 128 + 1;
    for (size_t first = 0; first < n; first += piece) {
        size_t end = first + piece < n ? first + piece : n;
        OFFLOAD(1)
        for (size_t i = first; i < end; i++)
            b[i] = 2 * a[i];
    }
}
