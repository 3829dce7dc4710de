/* The runner for a program's regions. All the rows that are due together cost one build, and one
 * run as far as the last of their regions. */
#ifndef PROGRAM_RUNNER_H
#define PROGRAM_RUNNER_H

#include "run/program.h"
#include "run/runner.h"

/* Each candidate names its construct as its `region`. One with no switches is the original. A
 * construct that turns out to be beyond tuning becomes `fixed`. */
Runner *program_runner_new(Program *program, const GPtrArray *constructs);

#endif
