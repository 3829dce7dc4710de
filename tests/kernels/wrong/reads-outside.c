/* A read just past an array.
 * Verdict: wrong: the results depend on what lies outside the 1000 elements of x */
#include "offbench.h"

#define ARRAYS IN(float, x, n) OUT(float, y, n)

STEP {
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
        y[i] = x[i + 1] - x[i];
    }
}
