/* Each thread fills a table, to look one value up in it.
 *
 * cause: spills */
#include "offbench.h"

#ifndef CURED
#define CURED 0
#endif
#define ARRAYS IN(int, key, n) OUT(int, value, n)

STEP {
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
#if CURED
        value[i] = key[i] % 100 * key[i];
#else
        int table[100];
        for (int j = 0; j < 100; j++)
            table[j] = j * key[i];
        value[i] = table[key[i] % 100];
#endif
    }
}
