/* A run's run.txt: all that is needed to repeat it, and the limits that it measured. */
#ifndef SETUP_H
#define SETUP_H

#include "base/fields.h"

enum { RESULTS_FORMAT = 2, DEFAULT_PROGRAM_TIMEOUT_S = 60 };

typedef struct {
    double format;
    const char *offbench, *commit, *date, *hyperfine;
    const char *command, *inputs, *seed, *environment;
    const char *compiler, *cuda_tools, *build;
    const char *device, *driver;
    double device_threads, device_cache;
    double limit_gbps, limit_fp32_gflops, limit_fp64_gflops, limit_tensor_gflops, empty_region_s;
    double program_s, patched_s; /* a whole run of a program that was tuned, before and after */
    double parts;                /* of a submitted run */
    double rows;                 /* written when the run has finished */
} Setup;

extern const Field setup_fields[];

/* A file that does not exist gives a set-up with no values. */
Setup setup_read(const char *path);
void setup_write(const char *path, const Setup *setup);

/* Refuses to go on with a run whose device, command, build or environment was another. */
void setup_require_same(const Setup *old, const Setup *new);

#endif
