/* Two jobs on the device and on the host: shading many independent pixels, and following one long
 * chain of links, as general code does. */
#include "lab.h"

enum { PIXELS = 3840 * 2160, SHADING_STEPS = 64, LINKS = 4096, CHAIN_STEPS = 1 << 20 };

static float image[PIXELS];
static int next[LINKS];

static void shade(void *context) {
    bool on_device = *(bool *)context;
    OB_EVERY_THREAD(if (target : on_device) map(alloc : image))
    for (int i = 0; i < PIXELS; i++)
        image[i] = churn((float)i, SHADING_STEPS);
}

static void chain(void *context) {
    bool on_device = *(bool *)context;
    OMP(target if (on_device) map(alloc : image, next))
    {
        int at = 0;
        for (int step = 0; step < CHAIN_STEPS; step++)
            at = next[at];
        image[0] = (float)at;
    }
}

EXPERIMENT {
    for (int i = 0; i < LINKS; i++)
        next[i] = (5 * i + 1) % LINKS;
    OMP(target data map(to : image, next))
    {
        ob_time("pixels_device", shade, &(bool){true});
        ob_time("chain_device", chain, &(bool){true});
        ob_time("chain_host", chain, &(bool){false});
        ob_time("pixels_host", shade, &(bool){false});
    }
    ob_fact("cores", "%d", omp_get_num_procs());
}
