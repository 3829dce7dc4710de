/* A sum with no reduction. "Sum in double" would be the wrong cure.
 * Verdict: wrong: a race*a variable is*reduction* */
#include "offbench.h"

#define ARRAYS IN(float, x, n) RESULT(float, total)

STEP {
    float sum = 0;
    OFFLOAD(1, map(tofrom : sum))
    for (size_t i = 0; i < n; i++)
        sum += x[i];
    *total = sum;
}
