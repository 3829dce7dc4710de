/* A dot product.   make bench KERNEL=examples/dot.c */
#include "offbench.h"

#define ARRAYS IN(double, x, n) IN(double, y, n) RESULT(double, dot)
#define FLOPS (2.0 * n)

STEP {
    double sum = 0;
    OFFLOAD(1, reduction(+ : sum))
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
        sum += x[i] * y[i];
    }
    *dot = sum;
}
