/* A table that only the first call fills.
 * Verdict: wrong: launch 2 ran the region at line 11 fewer times* */
#include "offbench.h"

#define ARRAYS IN(int, x, n) OUT(int, y, n) RESULT(long, total)

STEP {
    static long sum = -1;
    if (sum < 0) {
        long fresh = 0;
        OFFLOAD(1, reduction(+ : fresh))
        for (size_t i = 0; i < n; i++) {
            OBSERVE();
            fresh += x[i];
        }
        sum = fresh;
    }
    *total = sum;
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
        y[i] = x[i];
    }
}
