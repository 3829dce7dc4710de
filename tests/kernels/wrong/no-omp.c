/* A pragma without the word omp.
 * Verdict: compile-error: no-omp.c:*unknown pragma ignored* */
#include "offbench.h"

#define ARRAYS IN(int, x, n) OUT(int, y, n)

STEP {
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
        int sum = 0;
#pragma simd reduction(+ : sum)
        for (int k = 0; k < 8; k++)
            sum += x[i] >> k;
        y[i] = sum;
    }
}
