/* An update too small for a float, so that doing nothing would pass.
 * Verdict: skipped: the serial loop changes no output* */
#include "offbench.h"

#define ARRAYS IN(float, v, n) INOUT(float, x, n)

STEP {
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
        x[i] += 1e-10f * v[i];
    }
}
