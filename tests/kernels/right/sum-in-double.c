/* Floats, scaled by a float and read as bits, summed in double. */
#include "offbench.h"

#define ARRAYS IN(float, height, n) RESULT(double, volume)

STEP {
    const float cell = 0.3F;
    double sum = 0;
    OFFLOAD(1, reduction(+ : sum))
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
        uint32_t bits;
        memcpy(&bits, &height[i], sizeof bits);
        sum += height[i] * cell + (float)(bits >> 23);
    }
    *volume = sum;
}
