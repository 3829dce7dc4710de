/* Half of the threads take one branch and half another, in runs of 1, 2, 4, ... neighbours. Threads
 * that share an instruction stream pay for both branches. */
#include "lab.h"

enum { N = 1 << 21, THREADS = 256, STEPS = 4000 };

static float *out;

/* As long as churn, and different enough that the compiler cannot merge the two. */
static inline float other_churn(float x, long steps) {
    for (long i = 0; i < steps; i++)
        x = x * x - 0.7f;
    return x;
}

static void branch(void *context) {
    int run = *(int *)context;
    float *to = out;
    OMP(target teams distribute parallel for thread_limit(THREADS) is_device_ptr(to))
    for (int i = 0; i < N; i++)
        to[i] =
            omp_get_thread_num() / run % 2 ? churn(to[i], STEPS) : other_churn(0.1f * to[i], STEPS);
}

EXPERIMENT {
    out = device_ones(N);
    double alternating = 0;
    int width = 0;
    for (int run = 1; run < THREADS; run *= 2) {
        char name[32];
        snprintf(name, sizeof name, "runs_of_%d", run);
        double seconds = ob_time(name, branch, &run);
        alternating = run == 1 ? seconds : alternating;
        if (!width && seconds < 0.75 * alternating)
            width = run;
    }
    ob_fact("width", "%d", width);
}
