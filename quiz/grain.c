/* The same elements in pieces of one element, and in one piece for each of the host's cores. */
#include "lab.h"

enum { N = 1 << 22, STEPS = 8 };

static float data[N];

static void on_device(void *context) {
    int pieces = *(int *)context, each = N / pieces;
    OB_EVERY_THREAD(map(alloc : data))
    for (int piece = 0; piece < pieces; piece++)
        for (int i = piece * each; i < (piece + 1) * each; i++)
            data[i] = churn(data[i], STEPS);
}

/* Each piece is handed to a thread by itself, as a GPU's scheduler does. */
static void on_host(void *context) {
    int pieces = *(int *)context, each = N / pieces;
    OMP(parallel for schedule(monotonic : dynamic))
    for (int piece = 0; piece < pieces; piece++)
        for (int i = piece * each; i < (piece + 1) * each; i++)
            data[i] = churn(data[i], STEPS);
}

EXPERIMENT {
    int fine = N, coarse = omp_get_num_procs();
    OMP(target data map(to : data))
    {
        ob_time("device_fine", on_device, &fine);
        ob_time("device_coarse", on_device, &coarse);
    }
    ob_time("host_fine", on_host, &fine);
    ob_time("host_coarse", on_host, &coarse);
    ob_fact("coarse", "%d", N / coarse);
}
