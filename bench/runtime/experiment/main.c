/* The program of one experiment. */
#include "common/channel.h"

#include <ob/device.h>
#include <ob/kernel.h>
#include <ob/sample.h>

static const double warm_up_s = 0.005, budget_s = 0.03;

struct job {
    void (*work)(void *);
    void *context;
};

static double cold_launch(void *context) {
    const struct job *job = context;
    ob_device_evict();
    double start = ob_now();
    job->work(job->context);
    ob_device_wait();
    return ob_now() - start;
}

double ob_time(const char *name, void (*work)(void *), void *context) {
    struct job job = {work, context};
    struct ob_samples warm_up = {0}, samples = {0};
    ob_sample(&warm_up, cold_launch, &job, warm_up_s);
    ob_sample(&samples, cold_launch, &job, budget_s);
    ob_fact(name, "%.9g", ob_median(&samples));
    ob_fact("timed", "%s", name);
    return ob_median(&samples);
}

int main(void) {
    ob_device_open();
    ob_experiment();
    ob_finish("ok");
    return 0;
}
