/* Sums whose terms, or whose totals, cancel: in double and in float. */
#include "offbench.h"

#define ARRAYS \
    IN(double, level, n) IN(float, charge, n) RESULT(double, flux) RESULT(double, drift) RESULT(float, net)

STEP {
    double flow = 0, before = 0, after = 0;
    float total = 0;
    OFFLOAD(1, reduction(+ : flow, before, after, total))
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
        flow += 0.7 * (level[i] - level[(i + n - 1) % n]);
        before += level[i];
        after += 0.3 * level[i] + 0.7 * level[n - 1 - i];
        total += charge[i] - charge[(i + 1) % n];
    }
    *flux = flow;
    *drift = after - before;
    *net = total;
}
