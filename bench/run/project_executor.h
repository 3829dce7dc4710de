/* Builds patched copies of a user's project, and runs them under hyperfine. */
#ifndef PROJECT_EXECUTOR_H
#define PROJECT_EXECUTOR_H

#include "run/program.h"
#include "run/verification.h"

Executor project_executor_create(Program *program);

/* Profiles the build of the first patch, as profile_measure_totals does. */
RoundTotals measure_patched_totals(const Program *program);

#endif
