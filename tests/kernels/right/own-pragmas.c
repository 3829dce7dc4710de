/* The user's own pragmas, a helper that is not static, and an array of bool. */
#include "offbench.h"

#define ARRAYS IN(bool, alive, n) IN(int, age, n) INOUT(long, decades, 10)

#pragma omp declare target
int decade_of(int years) {
    return years / 10;
}
#pragma omp end declare target

STEP {
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
        if (alive[i]) {
#pragma omp atomic
            decades[decade_of(age[i])]++;
        }
    }
}
