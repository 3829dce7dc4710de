#include "source/transform/schedule.h"
#include "source/transform/cache_row.h"
#include "source/transform/contract_arrays.h"
#include "source/transform/distribute.h"
#include "source/transform/hoist_loop.h"
#include "source/transform/interchange.h"
#include "source/transform/map_threads.h"
#include "source/transform/parallelize_reduction.h"
#include "source/transform/scalar_replace.h"
#include "source/transform/set_directive.h"
#include "source/transform/sink_slices.h"
#include "source/transform/split_accesses.h"
#include "source/transform/split_reduction.h"
#include "source/transform/tile_shared.h"
#include "source/transform/unroll_and_jam.h"

static const struct {
    StepValidator *validate;
    StepApplier *apply;
} transformations[] = {
    [STEP_DISTRIBUTE] = {validate_distribute, apply_distribute},
    [STEP_HOIST_LOOP] = {validate_hoist_loop, apply_hoist_loop},
    [STEP_INTERCHANGE] = {validate_interchange, apply_interchange},
    [STEP_SET_DIRECTIVE] = {validate_set_directive, apply_set_directive},
    [STEP_MAP_THREADS] = {validate_map_threads, apply_map_threads},
    [STEP_CONTRACT_ARRAYS] = {validate_contract_arrays, apply_contract_arrays},
    [STEP_SCALAR_REPLACE] = {validate_scalar_replace, apply_scalar_replace},
    [STEP_SPLIT_ACCESSES] = {validate_split_accesses, apply_split_accesses},
    [STEP_UNROLL_AND_JAM] = {validate_unroll_and_jam, apply_unroll_and_jam},
    [STEP_TILE_SHARED] = {validate_tile_shared, apply_tile_shared},
    [STEP_SINK_SLICES] = {validate_sink_slices, apply_sink_slices},
    [STEP_PARALLELIZE_REDUCTION] = {validate_parallelize_reduction, apply_parallelize_reduction},
    [STEP_CACHE_ROW] = {validate_cache_row, apply_cache_row},
    [STEP_SPLIT_REDUCTION] = {validate_split_reduction, apply_split_reduction},
};

void append_step(LoopSchedule *schedule, Step step) {
    g_assert(schedule->step_count < MAX_STEPS);
    schedule->steps[schedule->step_count++] = step;
}

static void apply_step(LoopNest *nest, const Step *step) {
    Preconditions required = transformations[step->kind].validate(nest, step);
    if (!(required.refusal && step->is_optional) && require_all(&nest->preconditions, required))
        transformations[step->kind].apply(nest, step);
}

/* Later steps refer to a derived target's loops, so each is derived only once. */
static void apply_deriving_step(LoopNest *nest, const Step *step) {
    static GHashTable *cache;
    cache = cache ? cache : g_hash_table_new(NULL, NULL);
    const char *key = text("%p %d %d %d", (const void *)nest->target, step->kind,
                           step->nesting.depth, step->nesting.granted_assumptions);
    if (!g_hash_table_contains(cache, key)) {
        apply_step(nest, step);
        g_hash_table_insert(cache, (void *)key, g_memdup2(nest, sizeof *nest));
    }
    *nest = *(const LoopNest *)g_hash_table_lookup(cache, key);
}

LoopNest apply_schedule(const Target *target, const LoopSchedule *schedule) {
    LoopNest nest = create_loop_nest(target);
    for (int i = 0; i < schedule->step_count && !nest.preconditions.refusal; i++) {
        const Step *step = &schedule->steps[i];
        bool derives_target = step->kind == STEP_DISTRIBUTE || step->kind == STEP_HOIST_LOOP;
        (derives_target ? apply_deriving_step : apply_step)(&nest, step);
    }
    return nest;
}
