/* A schedule is a list of steps, held as data. */
#ifndef LOOP_SCHEDULE_H
#define LOOP_SCHEDULE_H

#include "source/transform/step.h"

enum { MAX_STEPS = 12 };

typedef struct {
    Step steps[MAX_STEPS];
    int step_count;
} LoopSchedule;

void append_step(LoopSchedule *schedule, Step step);

/* Validates and applies each step. The result's preconditions hold the first refusal, if any. */
LoopNest apply_schedule(const Target *target, const LoopSchedule *schedule);

#endif
