/* The second loop was never offloaded.
 *
 * cause: on-the-host */
#include "offbench.h"

#ifndef CURED
#define CURED 0
#endif
#define ARRAYS IN(double, x, n) OUT(double, y, n) RESULT(double, total)

STEP {
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++)
        y[i] = 2 * x[i];
    double sum = 0;
#if CURED
    OFFLOAD(1, reduction(+ : sum))
#endif
    for (size_t i = 0; i < n; i++)
        sum += sqrt(x[i]);
    *total = sum;
}
