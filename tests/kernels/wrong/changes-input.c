/* A write to an IN array, through a cast.
 * Verdict: wrong: the step changes the IN array x* */
#include "offbench.h"

#define ARRAYS IN(int, x, n) OUT(int, y, n)

STEP {
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
        y[i] = x[i];
        ((int *)x)[i] |= 1;
    }
}
