/* Inputs for the transform, and its reference in double. */
#include "transform.h"

#define PATTERNS "random special"
enum { RANDOM, SPECIAL };

/* The result is NaN where stage 1 is below 1, and ill-conditioned near 1. These inputs keep stage 1
 * above 1.24. The special ones also put it well below 1, below 0 and at exactly 1, and feed it NaN
 * and infinity. */
INPUT {
    static const double special[][2] = {{0, 1.4}, {-1.5, 3},     {0, 0},
                                        {NAN, 0}, {1, INFINITY}, {-INFINITY, 0}};
    if (pattern == SPECIAL && index % 2)
        return special[index / 2 % (sizeof special / sizeof *special)][array];
    return array == 0 ? 0.5 + random : 0.7 * random;
}

REFERENCE {
#pragma omp parallel for
    for (size_t i = 0; i < n; i++)
        out[i] = (float)sqrt(log(sin((double)a[i]) + cos((double)b[i])));
}
