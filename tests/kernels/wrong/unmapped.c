/* The loop's result has no map clause, so it stays on the device.
 * Verdict: wrong: last\[0\] is 0, expected * */
#include "offbench.h"

#define ARRAYS IN(float, a, n) RESULT(float, last)

STEP {
    float value = 0;
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++)
        if (i == n - 1)
            value = a[i];
    *last = value;
}
