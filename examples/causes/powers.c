/* pow for what products can do.
 *
 * cause: costly-math */
#include "offbench.h"

#ifndef CURED
#define CURED 0
#endif
#define ARRAYS IN(double, x, n) OUT(double, y, n)
#define TOLERANCE 1e-14

STEP {
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
#if CURED
        y[i] = x[i] * x[i] * x[i] * (1 + x[i] * x[i]);
#else
        y[i] = pow(x[i], 3) + pow(x[i], 5);
#endif
    }
}
