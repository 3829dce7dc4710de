/* Only the first element of each tile depends on another.
 * Verdict: wrong: a race*an element of a* */
#include "offbench.h"

#define ARRAYS INOUT(float, a, n)

STEP {
    OFFLOAD(1)
    for (size_t i = 1; i < n; i++)
        a[i] += i % 499 == 0 ? a[i - 1] : 1;
}
