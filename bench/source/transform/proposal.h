/* Turns a point of a search into schedules for a particular target. */
#ifndef PROPOSAL_H
#define PROPOSAL_H

#include "source/transform/schedule.h"

/* What the switches of a search's table ask for. */
typedef struct {
    bool is_gpu;

    /* Directives. `outer` is null if they stay as they are. */
    const Directive *outer, *inner;
    int collapse_depth;
    bool interchanges;

    /* A launch, if `row_count` is not 0. Each other 0 leaves the choice to the proposal. */
    int row_count, column_count; /* iterations for each thread */
    int lane_count;              /* threads side by side along the columns */
    int team_size, unroll_factor, slice_depth, part_count;
    bool keeps_order, caches_row, splits_reduction; /* in shared loops */
    bool keeps_nesting;                             /* no inner loop is hoisted */
} ScheduleOptions;

/* `switches` are those of variants/search.txt, interchanges.txt or shapes.txt, as NAME=VALUE. */
ScheduleOptions parse_schedule_options(const GPtrArray *switches, bool is_launch, bool is_gpu);

/* Returns an array of LoopSchedule, of which the first that can be applied is the candidate. It is
 * empty if the options do not suit the nest. */
GArray *propose_schedules(const Target *target, const ScheduleOptions *options,
                          int granted_assumptions);

/* Returns the number of loops that a launch maps: those that need no ungranted assumption, if the
 * outermost is among them. */
int get_launch_depth(const Target *target, int granted_assumptions);

#endif
