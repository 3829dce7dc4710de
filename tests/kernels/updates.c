/* Four small updates, in place and onto a large offset, in float and in double. The size and the
 * seed choose their scale, from 1e-6 of the value up to the value itself. From FAULTY_FROM on, the
 * size also chooses a fault: in which array, of which kind, and in one element or in all. */
#include "offbench.h"

#define ARRAYS \
    IN(float, rate, n + 1) INOUT(float, single, n) INOUT(double, twice, n) OUT(float, high, n) OUT(double, higher, n)

enum { FAULTY_FROM = 1000, OUTPUTS = 4 };
enum { SKIPPED, DOUBLED, SHIFTED, KINDS };

/* Neighbouring rates differ by at least a half, so that a shift is as large as a small update. */
INPUT {
    return array == 0 ? 1 + (double)(index % 2) + random / 2 : 0.5 + random;
}

STEP {
    size_t code = n - FAULTY_FROM, target = code % OUTPUTS, kind = code / OUTPUTS % KINDS;
    size_t round = code / OUTPUTS / KINDS, only = (size_t)(ob_random(9, n) * (double)n);
    bool everywhere = round % 2, faulty = false;
    float scale = round < 2 ? 1e-6F : (float)pow(10, -6 * ob_random(8, n));
#ifdef OB_TIMED
    faulty = n >= FAULTY_FROM;
#endif
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++) {
        float change[OUTPUTS];
        for (size_t k = 0; k < OUTPUTS; k++) {
            bool hit = faulty && k == target && (everywhere || i == only);
            change[k] = scale * (!hit              ? rate[i]
                                 : kind == SHIFTED ? rate[i + 1]
                                                   : 2 * rate[i] * (float)kind);
        }
        single[i] += change[0];
        twice[i] += change[1];
        high[i] = 1024 + 1024 * change[2];
        higher[i] = 1e9 + 1e9 * change[3];
    }
}
