/* A region with no OBSERVE whose condition keeps it on the host.
 * Verdict: host-fallback: the region at line 14 ran on the host* */
#include "offbench.h"

#define ARRAYS IN(int, x, n) OUT(int, y, n) RESULT(long, total)

STEP {
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
        y[i] = x[i];
    }
    long sum = 0;
    OFFLOAD(1, reduction(+ : sum) if (target : n < 10))
    for (size_t i = 0; i < n; i++)
        sum += x[i];
    *total = sum;
}
