#include "source/transform/kernel_sequence.h"
#include "source/transform/tile_layout.h"

static LoopNest map_part(const Target *part, const ScheduleOptions *options,
                         int granted_assumptions) {
    ScheduleOptions plain = {options->is_gpu, .row_count = 1, .column_count = 1};
    LoopNest nest = {.preconditions = {REFUSAL_UNPROFITABLE}};
    for (int is_plain = 0; is_plain < 2; is_plain++) {
        const ScheduleOptions *tried = is_plain ? &plain : options;
        g_autoptr(GArray) schedules = propose_schedules(part, tried, granted_assumptions);
        for (guint i = 0; i < schedules->len && nest.preconditions.refusal; i++)
            nest = apply_schedule_to_all_parts(part, &g_array_index(schedules, LoopSchedule, i),
                                               tried, granted_assumptions);
    }
    return nest;
}

static void add_parts(LoopNest *nest, const GPtrArray *parts, const ScheduleOptions *options,
                      int granted_assumptions) {
    for (guint i = 0; parts && i < parts->len; i++) {
        LoopNest part = map_part(parts->pdata[i], options, granted_assumptions);
        if (require_all(&nest->preconditions, part.preconditions))
            g_ptr_array_extend(nest->kernels, part.kernels, NULL, NULL);
    }
}

LoopNest apply_schedule_to_all_parts(const Target *target, const LoopSchedule *schedule,
                                     const ScheduleOptions *options, int granted_assumptions) {
    LoopNest nest = apply_schedule(target, schedule);
    const Launch *launch = &nest.launch;
    if (nest.preconditions.refusal || !launch->loops)
        return nest;
    if (!launch->part_count &&
        (!is_within_size_limit(&nest) || (launch->unroll_factor && !launch->has_long_loop))) {
        nest.preconditions =
            refuse_because(REFUSAL_UNPROFITABLE, "the block is too large for its body");
        return nest;
    }
    nest.kernels = g_ptr_array_new();
    add_parts(&nest, nest.earlier_parts, options, granted_assumptions);
    add(nest.kernels, g_memdup2(&nest, sizeof nest));
    add_parts(&nest, nest.later_parts, options, granted_assumptions);
    return nest;
}
