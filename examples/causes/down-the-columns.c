/* A matrix of 1024 columns is walked down its columns.
 *
 * cause: uncoalesced-access */
#include "offbench.h"

#ifndef CURED
#define CURED 0
#endif
#define ARRAYS IN(float, a, n) OUT(float, b, n)

STEP {
    OFFLOAD(1, collapse(2))
#if CURED
    for (size_t row = 0; row < n / 1024; row++)
        for (size_t col = 0; col < 1024; col++) {
#else
    for (size_t col = 0; col < 1024; col++)
        for (size_t row = 0; row < n / 1024; row++) {
#endif
            OBSERVE();
            b[row * 1024 + col] = 2 * a[row * 1024 + col];
        }
}
