/* A temporary that the threads share.
 * Verdict: wrong: a race*a variable is* */
#include "offbench.h"

#define ARRAYS IN(int, x, n) OUT(int, y, n)

STEP {
    int twice;
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
        twice = 2 * x[i];
        y[i] = twice + 1;
    }
}
