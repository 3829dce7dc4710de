/* An output that only host code fills.
 * Verdict: wrong: z is written by host code and never updated on the device* */
#include "offbench.h"

#define ARRAYS IN(float, x, n) OUT(float, y, n) OUT(float, z, n)

STEP {
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
        y[i] = x[i];
    }
    for (size_t i = 0; i < n; i++)
        z[i] = -x[i];
}
