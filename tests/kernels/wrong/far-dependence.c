/* An iteration needs one that is 300 before it.
 * Verdict: wrong: a race*an element of a* */
#include "offbench.h"

#define ARRAYS INOUT(int, a, n)

STEP {
    OFFLOAD(1)
    for (size_t i = 300; i < n; i++)
        a[i] = a[i - 300] + 1;
}
