/* A sweep in place, with a step too small to show in the values.
 * Verdict: wrong: a race*an element of t is * at in-place.c:11, and * at in-place.c:11* */
#include "offbench.h"

#define ARRAYS INOUT(double, t, n)

STEP {
    OFFLOAD(1)
    for (size_t i = 1; i < n; i++) {
        OBSERVE();
        t[i] += 1e-12 * t[i - 1];
    }
}
