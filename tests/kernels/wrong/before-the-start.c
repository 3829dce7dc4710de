/* A write just before an array.
 * Verdict: wrong: y\[-1\] is written, outside the 1000 elements of y */
#include "offbench.h"

#define ARRAYS IN(float, x, n) OUT(float, y, n)

STEP {
    OFFLOAD(1)
    for (long i = 0; i < (long)n; i++)
        y[i - 1] = x[i];
}
