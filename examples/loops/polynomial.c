/* A polynomial of degree 31 at n points, by Horner's rule. SIZES=67108864 on a GPU. */
#include "offbench.h"

enum { TERMS = 32 };

#define ARRAYS IN(double, coefficient, TERMS) IN(double, x, n) OUT(double, value, n)
#define FLOPS (2.0 * TERMS * n)

STEP {
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
        double sum = 0;
        for (int term = TERMS - 1; term >= 0; term--)
            sum = sum * x[i] + coefficient[term];
        value[i] = sum;
    }
}
