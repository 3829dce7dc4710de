/* Looks for races and carried dependences with Archer, the thread sanitizer's OpenMP tool. */
#ifndef RACES_H
#define RACES_H

#include "run/kernel.h"
#include "run/runner.h"

typedef struct {
    const char *race;    /* in words, with its lines; or null */
    const char *outcome; /* for the column race_check */
} RaceCheck;

/* What the candidate's check must build. A shipped kernel needs none under a shipped directive. */
void races_add_units(const Testbed *testbed, const Kernel *kernel, const Candidate *candidate,
                     GPtrArray *units);

/* Candidates that declare the same loops parallel share one check, which runs once. */
RaceCheck races_check(const Testbed *testbed, const Kernel *kernel, const Candidate *candidate,
                      const GArray *sizes);

#endif
