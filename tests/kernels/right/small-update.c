/* An update of about ten units in the last place. */
#include "offbench.h"

#define ARRAYS IN(float, force, n) INOUT(float, speed, n)

STEP {
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
        speed[i] -= 1e-6f * force[i];
    }
}
