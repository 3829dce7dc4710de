/* Each iteration needs the one before it.
 * Verdict: wrong: a race*an element of a* */
#include "offbench.h"

#define ARRAYS INOUT(int, a, n)

STEP {
    OFFLOAD(1)
    for (size_t i = 1; i < n; i++) {
        OBSERVE();
        a[i] += a[i - 1];
    }
}
