/* Adds to an output that nothing has filled.
 * Verdict: wrong: b is read before it is written*declare it INOUT */
#include "offbench.h"

#define ARRAYS IN(float, a, n) OUT(float, b, n)

STEP {
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++)
        b[i] += a[i];
}
