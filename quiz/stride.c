/* Reads the same number of floats, with neighbouring threads one stride apart. */
#include "lab.h"

enum { READS = 1 << 24, WIDEST = 32 };

static float *data;

static void read_strided(void *context) {
    size_t stride = *(int *)context;
    float *from = data;
    OB_EVERY_THREAD(is_device_ptr(from))
    for (size_t i = 0; i < READS; i++)
        if (from[i * stride] != 1) /* never, but the compiler cannot know */
            from[0] = 0;
}

EXPERIMENT {
    data = device_ones((size_t)READS * WIDEST);
    for (int stride = 1; stride <= WIDEST; stride *= 2) {
        char name[32];
        snprintf(name, sizeof name, "stride_%d", stride);
        ob_time(name, read_strided, &stride);
    }
    ob_fact("gigabytes", "%g", 1e-9 * READS * sizeof *data);
}
