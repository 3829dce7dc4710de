/* What experiments share, beyond the kernels' own offbench.h. */
#ifndef LAB_H
#define LAB_H

#include "offbench.h"
#include <ob/device.h>
#include <ob/trace.h>

/* Work that takes time and that no compiler can shorten: `steps` dependent multiply-adds. */
static inline float churn(float x, long steps) {
    for (long i = 0; i < steps; i++)
        x = x * 0.999f + 0.5f;
    return x;
}

/* Long enough for every other thread to run ahead, even on one core. */
enum { DAWDLE = 10000000 };

/* Floats in device memory, all of them 1. */
static inline float *device_ones(size_t count) {
    float *data = ob_device_alloc(count * sizeof *data);
    OB_EVERY_THREAD(is_device_ptr(data))
    for (size_t i = 0; i < count; i++)
        data[i] = 1;
    return data;
}

/* Reports a count from the runtime's trace, if the runtime has one. */
static inline void traced(const char *name, size_t count) {
    if (ob_trace_works())
        ob_fact(name, "%zu", count);
}

#endif
