#include "source/transform/proposal.h"
#include "source/dependence/strides.h"
#include "source/frontend/directive_parser.h"
#include "toolchain/unit.h"

static int get_integer_switch(const GPtrArray *switches, const char *name, int default_value) {
    const char *value = unit_switch(switches, name);
    return value ? (int)strtol(value, NULL, 10) : default_value;
}

ScheduleOptions parse_schedule_options(const GPtrArray *switches, bool is_launch, bool is_gpu) {
    const char *outer = unit_switch(switches, "DIRECTIVE"),
               *inner = unit_switch(switches, "INNER_DIRECTIVE"),
               *clauses = unit_switch(switches, "CLAUSES");
    if (is_launch)
        return (ScheduleOptions){is_gpu,
                                 .row_count = get_integer_switch(switches, "SHAPE_ROWS", 1),
                                 .column_count = get_integer_switch(switches, "SHAPE_COLUMNS", 1),
                                 .lane_count = get_integer_switch(switches, "SHAPE_LANES", 0),
                                 .team_size = get_integer_switch(switches, "SHAPE_THREADS", 0),
                                 .unroll_factor = get_integer_switch(switches, "SHAPE_UNROLL", 0),
                                 .slice_depth = get_integer_switch(switches, "SHAPE_DEPTH", 0),
                                 .part_count = get_integer_switch(switches, "SHAPE_PARTS", 0),
                                 .keeps_order = unit_switch(switches, "SHAPE_ORDERED"),
                                 .splits_reduction = unit_switch(switches, "SHAPE_SPLIT"),
                                 .caches_row = unit_switch(switches, "SHAPE_CACHE_ROW"),
                                 .keeps_nesting = unit_switch(switches, "SHAPE_KEEP_NESTING")};
    outer = text("%s %s", outer ? outer : spell_leaves(LEAVES_COMBINED), clauses ? clauses : "");
    return (ScheduleOptions){
        is_gpu, unit_switch(switches, "KEEP_DIRECTIVE") ? NULL : parse_directive_text(outer),
        inner ? parse_directive_text(inner) : NULL, get_integer_switch(switches, "COLLAPSE", 1),
        unit_switch(switches, "INTERCHANGE")};
}

int get_launch_depth(const Target *target, int granted_assumptions) {
    int depth = MIN(target->parallel_depth, (int)target->loops->len);
    int allowed = granted_assumptions | get_assumption_kinds(&target->parallel[0]);
    while (depth > 1 && get_assumption_kinds(&target->parallel[depth - 1]) & ~allowed)
        depth--;
    return depth;
}

/* Returns the level whose accesses are the most adjacent; of equals, the one nearest `preferred`.
 */
static int find_adjacent_level(const Target *target, int depth, int preferred) {
    int best = preferred;
    for (int level = depth; level-- > 0;)
        if (score_adjacency(target->effects, target->nest, get_target_loop(target, level)) >
            score_adjacency(target->effects, target->nest, get_target_loop(target, best)))
            best = level;
    return best;
}

/* A thread's rows come from the loop along which it can reuse the most. */
static const Loop *choose_row_loop(const Target *target, int depth, const Loop *columns) {
    const Loop *best = NULL;
    for (int level = 0, best_count = 0; level < depth; level++) {
        const Loop *loop = get_target_loop(target, level);
        int near_count = 0;
        EACH (const Access, access, target->effects->accesses)
            near_count += is_memory_access(target->effects, access) &&
                          classify_stride(target->effects, access, loop) != STRIDE_LONG;
        if (loop != columns && near_count >= best_count)
            best = loop, best_count = near_count;
    }
    return best;
}

/* On a GPU the adjacent loop becomes the innermost distributed one; on a CPU, the innermost. */
static void propose_directives(const Target *target, const ScheduleOptions *options, int depth,
                               GArray *schedules) {
    LoopSchedule schedule = {0};
    if (options->interchanges) {
        int distributed = !options->outer  ? target->collapsed
                          : options->inner ? 2
                                           : options->collapse_depth;
        int to = (options->is_gpu ? distributed : depth) - 1;
        if (to < 0 || to >= depth)
            return;
        append_step(&schedule,
                    (Step){STEP_INTERCHANGE, .interchange = {find_adjacent_level(target, depth, to),
                                                             to, !options->outer}});
    }
    if (options->outer)
        append_step(&schedule,
                    (Step){STEP_SET_DIRECTIVE,
                           .directive = {options->outer, options->inner, options->collapse_depth}});
    g_array_append_val(schedules, schedule);
}

/* Returns a step whose `depth` is 0 if the options do not suit the nest. */
static Step lay_out_threads(const Target *target, const ScheduleOptions *options, int depth) {
    enum { DEFAULT_TEAM_SIZE = 256, DEFAULT_TILE_TEAM_SIZE = 128 };
    const Loop *columns = get_target_loop(target, find_adjacent_level(target, depth, depth - 1)),
               *rows = choose_row_loop(target, depth, columns);
    int team_size = !options->is_gpu       ? 0
                    : options->team_size   ? options->team_size
                    : options->slice_depth ? DEFAULT_TILE_TEAM_SIZE
                                           : DEFAULT_TEAM_SIZE;
    int lane_count = !team_size                  ? 1
                     : options->lane_count       ? options->lane_count
                     : rows                      ? WARP_SIZE
                     : options->column_count > 1 ? team_size
                                                 : 1;
    int stack_height = rows && lane_count > 1 ? MAX(team_size / lane_count, 1) : 1;
    bool is_suitable = (rows || (options->row_count == 1 && !options->lane_count)) &&
                       !(options->lane_count == 1 && options->column_count > 1);
    if (options->slice_depth && !options->is_gpu)
        is_suitable &= options->column_count > 1;
    else if (options->slice_depth)
        is_suitable &= lane_count > 1 && lane_count * stack_height == team_size &&
                       !(team_size & (team_size - 1)) && !options->unroll_factor;
    return (Step){STEP_MAP_THREADS, .threads = {is_suitable ? depth : 0,
                                                {rows, options->row_count, stack_height},
                                                {columns, options->column_count, lane_count},
                                                team_size,
                                                options->unroll_factor}};
}

/* Returns the steps that give the nest as many parallel loops as it can have, up to three. */
static LoopSchedule propose_nesting(const Target *target, int granted_assumptions) {
    enum { MAX_DEPTH = 3 };
    LoopSchedule schedule = {0};
    int allowed = granted_assumptions | get_assumption_kinds(&target->parallel[0]);
    for (int depth = get_launch_depth(target, granted_assumptions);
         depth < MAX_DEPTH && !target->members; depth++) {
        LoopSchedule hoisted = schedule, distributed = schedule;
        append_step(&distributed, (Step){STEP_DISTRIBUTE, .nesting = {depth, allowed}});
        append_step(&distributed, (Step){STEP_HOIST_LOOP, .nesting = {depth, allowed}});
        append_step(&hoisted, distributed.steps[distributed.step_count - 1]);
        if (!apply_schedule(target, &hoisted).preconditions.refusal)
            schedule = hoisted;
        else if (!apply_schedule(target, &distributed).preconditions.refusal)
            schedule = distributed;
        else
            break;
    }
    return schedule;
}

/* `nesting` turns `target` into the nest that is mapped. */
static void propose_blocks(const Target *target, const LoopSchedule *nesting,
                           const ScheduleOptions *options, int granted_assumptions,
                           GArray *schedules) {
    const Target *mapped = apply_schedule(target, nesting).target;
    Step layout = lay_out_threads(mapped, options, get_launch_depth(mapped, granted_assumptions));
    if (!layout.threads.depth)
        return;
    LoopSchedule unjammed = *nesting;
    append_step(&unjammed, layout);
    append_step(&unjammed, (Step){STEP_CONTRACT_ARRAYS, true});
    append_step(&unjammed, (Step){STEP_SCALAR_REPLACE, true});
    LoopSchedule jammed = unjammed;
    append_step(&jammed, (Step){STEP_SPLIT_ACCESSES, true});
    append_step(&jammed,
                (Step){STEP_UNROLL_AND_JAM, .jam = {options->slice_depth && options->is_gpu}});
    if (options->slice_depth)
        append_step(&jammed, (Step){options->is_gpu ? STEP_TILE_SHARED : STEP_SINK_SLICES,
                                    .tile = {options->slice_depth}});
    if (options->row_count * options->column_count > 1)
        g_array_append_val(schedules, jammed);
    if (!options->slice_depth && !options->unroll_factor)
        g_array_append_val(schedules, unjammed);
}

static void propose_shared_loops(const ScheduleOptions *options, int depth, int granted_assumptions,
                                 GArray *schedules) {
    ThreadAxis none = {NULL, 1, 1};
    LoopSchedule schedule = {
        {{STEP_MAP_THREADS,
          .threads = {depth, none, none, options->team_size ? options->team_size : -1}},
         {STEP_SCALAR_REPLACE, true},
         {STEP_PARALLELIZE_REDUCTION, .reduction = {options->part_count, options->keeps_order}}},
        3};
    if (options->splits_reduction)
        append_step(&schedule, (Step){STEP_SPLIT_REDUCTION});
    else if (options->caches_row)
        append_step(&schedule, (Step){STEP_CACHE_ROW});
    if (!(options->keeps_order && granted_assumptions & ASSUME_REASSOCIATION))
        g_array_append_val(schedules, schedule);
}

GArray *propose_schedules(const Target *target, const ScheduleOptions *options,
                          int granted_assumptions) {
    GArray *schedules = g_array_new(false, false, sizeof(LoopSchedule));
    int depth = get_launch_depth(target, granted_assumptions);
    if (target->members && (!options->row_count || options->part_count))
        return schedules;
    if (!options->row_count) {
        propose_directives(target, options, depth, schedules);
    } else if (depth && !options->part_count) {
        LoopSchedule nesting = propose_nesting(target, granted_assumptions);
        if (!options->keeps_nesting)
            propose_blocks(target, &nesting, options, granted_assumptions, schedules);
        else if (nesting.step_count)
            propose_blocks(target, &(LoopSchedule){0}, options, granted_assumptions, schedules);
    } else if (depth && !options->lane_count && !options->unroll_factor) {
        propose_shared_loops(options, depth, granted_assumptions, schedules);
    }
    return schedules;
}
