/* OFFLOAD as the whole body of an if, and of its else. */
#include "offbench.h"

#define ARRAYS IN(int, from, n) OUT(int, to, n)

STEP {
    if (n > 100)
        OFFLOAD(1)
    for (size_t i = 0; i < n; i++)
        to[i] = from[n - 1 - i];
    else OFFLOAD(1)
    for (size_t i = 0; i < n; i++)
        to[i] = -from[i];
}
