/* The transform as three regions, or fused into one. */
#include "transform.h"

STEP {
#ifdef FUSED
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
        out[i] = ALL_STAGES(a[i], b[i]);
    }
#else
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++) {
        OBSERVE();
        out[i] = STAGE_1(a[i], b[i]);
    }
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++)
        out[i] = STAGE_2(out[i]);
    OFFLOAD(1)
    for (size_t i = 0; i < n; i++)
        out[i] = STAGE_3(out[i]);
#endif
}
