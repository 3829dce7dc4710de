/* thread_limit caps num_threads.
 *
 * cause: clause-not-honoured */
#include "offbench.h"

#ifndef CURED
#define CURED 0
#endif
#define ARRAYS IN(float, a, n) OUT(float, b, n)

STEP {
#if CURED
    OFFLOAD(1, num_teams(128) num_threads(1024) thread_limit(1024))
#else
    OFFLOAD(1, num_teams(128) num_threads(1024) thread_limit(64))
#endif
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
        b[i] = 2 * a[i];
    }
}
