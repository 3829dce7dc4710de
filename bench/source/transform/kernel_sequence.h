/* Completes a nest's launch with one for each part that distribution has split off. */
#ifndef KERNEL_SEQUENCE_H
#define KERNEL_SEQUENCE_H

#include "source/transform/proposal.h"

/* Applies `schedule`, and lists the result's kernels if it has a launch. A part gets the shape of
 * `options` where that suits it, and else a thread for each iteration. */
LoopNest apply_schedule_to_all_parts(const Target *target, const LoopSchedule *schedule,
                                     const ScheduleOptions *options, int granted_assumptions);

#endif
