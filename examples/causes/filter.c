/* A filter of 64 taps. In the cure, a thread makes four outputs from one load of each tap.
 *
 * cause: no-reuse */
#include "offbench.h"

#ifndef CURED
#define CURED 0
#endif
#define ARRAYS IN(float, signal, n + 64) IN(float, tap, 64) OUT(float, out, n)
#define FLOPS (128.0 * n)

#if CURED
enum { EACH = 4 };
#else
enum { EACH = 1 };
#endif

STEP {
    OFFLOAD(1)
    for (size_t i = 0; i < n / EACH; i++) {
        OBSERVE();
        float sum[EACH] = {0};
        for (int k = 0; k < 64; k++)
            for (int j = 0; j < EACH; j++)
                sum[j] += tap[k] * signal[i * EACH + j + k];
        for (int j = 0; j < EACH; j++)
            out[i * EACH + j] = sum[j];
    }
}
