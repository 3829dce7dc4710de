/* A runner whose true times and noise are known, and which runs nothing. */
#ifndef FAKE_RUNNER_H
#define FAKE_RUNNER_H

#include "run/runner.h"

typedef struct {
    Runner runner;
    double (*truth)(const Candidate *candidate, double size); /* NaN makes the row wrong */

    /* Standard deviations of the logarithm: shared by a process, by a visit, and of one sample. */
    double process_noise, visit_noise, sample_noise;
    int unlucky_visit; /* the number of one that takes 100 times as long, from 1 */

    GRand *random;
    double process_shift;
    int processes, visits;
    GString *order; /* the candidates' names as they were visited, with a | for each process */
} FakeRunner;

FakeRunner *fake_runner_new(double (*truth)(const Candidate *, double), guint32 seed);

#endif
