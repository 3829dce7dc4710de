/* Math calls, a difference that leaves only rounding, and an iteration that ends at a threshold. */
#include "offbench.h"

#define ARRAYS IN(float, angle, n) OUT(float, residue, n) OUT(int, steps, n) OUT(int, nearest, n)

STEP {
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
        residue[i] = sinf(angle[i]) * sinf(angle[i]) + cosf(angle[i]) * cosf(angle[i]) - 1;
        float x = angle[i];
        int count = 0;
        for (; x < 1000; count++)
            x = 1.3f * x + 0.1f;
        steps[i] = count;
        nearest[i] = (int)lrintf(7 * angle[i]);
    }
}
