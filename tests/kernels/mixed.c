/* Three nested loops, two regions, an update in place, math calls, cancellation, a threshold,
 * narrow integers, an index array and two reductions. */
#include "offbench.h"

#define ARRAYS \
    INOUT(float, field, n * n * n) IN(int, partner, n * n * n) OUT(double, change, n * n * n) OUT(unsigned char, high, n * n * n) RESULT(long, picked) RESULT(double, largest)

INPUT {
    return array == 1 ? random * (double)(n * n * n) : random;
}

STEP {
    OFFLOAD(3)
    for (size_t i = 0; i < n; i++) {
        INNER()
        for (size_t j = 0; j < n; j++)
            for (size_t k = 0; k < n; k++) {
                OBSERVE();
                size_t at = (i * n + j) * n + k;
                change[at] = exp((double)field[at]) - exp((double)field[partner[at]]);
                high[at] = field[at] + 0x1p23f > 0x1p23f;
            }
    }
    long count = 0;
    double most = 0;
    OFFLOAD(1, reduction(+ : count) reduction(max : most))
    for (size_t at = 0; at < n * n * n; at++) {
        field[at] = sinf(field[at]) - field[at] * 0.9f;
        count += partner[at] % 3 == 0;
        most = change[at] > most ? change[at] : most;
    }
    *picked = count;
    *largest = most;
}
