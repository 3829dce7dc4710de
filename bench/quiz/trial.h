/* One thing that a question runs: an experiment, or a kernel's variant at one size. */
#ifndef TRIAL_H
#define TRIAL_H

#include "run/kernel.h"
#include "run/runner.h"

typedef struct {
    const char *source;
    Unit *unit;
    const Kernel *kernel; /* null for an experiment */
    Candidate candidate;
    GArray *sizes;
    GPtrArray *lines; /* of "name value", once it has run */
} Trial;

/* A recipe is "FILE.c; SWITCH; ..." or "KERNEL CPU_SIZE/GPU_SIZE; SWITCH; ...". Equal recipes give
 * one trial, which runs once. */
Trial *trial_for(const Testbed *testbed, const char *recipe);

void trial_add_units(const Testbed *testbed, const Trial *trial, GPtrArray *units);

/* What the trial observed. A variant gives its row's columns, and its time as "time". */
const GPtrArray *trial_run(Testbed *testbed, Trial *trial);

#endif
