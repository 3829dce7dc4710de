#include <ob/sample.h>

#include <stdlib.h>
#include <time.h>

/* omp_get_wtime ticks in whole microseconds, a tenth of a launch. */
double ob_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double ob_median(const struct ob_samples *samples) {
    struct ob_samples sorted = *samples;
    qsort(sorted.seconds, sorted.count, sizeof *sorted.seconds, ascending);
    return (sorted.seconds[(sorted.count - 1) / 2] + sorted.seconds[sorted.count / 2]) / 2;
}

void ob_sample(struct ob_samples *samples, double (*launch)(void *), void *context, double budget) {
    double end = ob_now() + budget;
    while (samples->count < OB_MAX_SAMPLES && (!samples->count || ob_now() < end)) {
        double seconds = launch(context);
        if (seconds < 0)
            return;
        samples->seconds[samples->count++] = seconds;
    }
}
