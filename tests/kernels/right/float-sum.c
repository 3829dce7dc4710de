/* A long sum in float, and float sums through an atomic. */
#include "offbench.h"

#define ARRAYS IN(float, weight, n) IN(int, bin, n) INOUT(float, bins, 100) RESULT(float, total)

STEP {
    float sum = 0;
    OFFLOAD(1, reduction(+ : sum))
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
        sum += weight[i] * weight[i];
#pragma omp atomic
        bins[bin[i]] += weight[i];
    }
    *total = sum;
}
