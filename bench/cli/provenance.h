/* Records how a run came about, so that it can be repeated, resumed and compared. */
#ifndef PROVENANCE_H
#define PROVENANCE_H

#include "run/testbed.h"

/* Finds the toolchain, where a problem is fatal, and notes the user's OpenMP settings before
 * offbench adds its own. */
Testbed *provenance_open_testbed(const Settings *settings);

/* Completes the testbed's set-up. The workloads must have been built. */
void provenance_record(Testbed *testbed, const GPtrArray *workloads);

/* Copies the user's kernels and their headers into the run's folder. No file is overwritten. */
void provenance_keep_sources(const Testbed *testbed, const GPtrArray *workloads,
                             const char *folder);

#endif
