/* A thread waits for one byte at a time.
 *
 * cause: few-loads-in-flight */
#include "offbench.h"

#ifndef CURED
#define CURED 0
#endif
#define ARRAYS IN(unsigned char, a, n) OUT(unsigned char, b, n)

#if CURED
enum { EACH = 8 };
#else
enum { EACH = 1 };
#endif

STEP {
    size_t part = n / EACH;
    OFFLOAD(1)
    for (size_t i = 0; i < part; i++) {
        OBSERVE();
        unsigned char loaded[EACH];
        for (int j = 0; j < EACH; j++)
            loaded[j] = a[j * part + i];
        for (int j = 0; j < EACH; j++)
            b[j * part + i] = loaded[j] + 1;
    }
}
