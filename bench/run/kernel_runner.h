/* The runner for kernel files. It loads a kernel's variants into one process for each round. */
#ifndef KERNEL_RUNNER_H
#define KERNEL_RUNNER_H

#include "run/kernel.h"
#include "run/runner.h"

/* `sizes` are those that will be visited. */
Runner *kernel_runner_new(Testbed *testbed, const Kernel *kernel, const GArray *sizes);

/* Lets its process go, and frees its references. */
void kernel_runner_close(Runner *runner);

Unit *kernel_runner_unit(const Testbed *testbed, const Kernel *kernel, const Candidate *candidate);

/* All that must be built to check and time the candidates. */
void kernel_runner_add_units(const Testbed *testbed, const Kernel *kernel,
                             const GPtrArray *candidates, GPtrArray *units);

/* Sets process_s of a row that is ok. */
void kernel_runner_time_process(Runner *runner, const Candidate *candidate, Row *row);

#endif
