/* One step of a schedule: a transformation and its parameters. */
#ifndef STEP_H
#define STEP_H

#include "source/ir/loop_nest.h"

typedef enum {
    STEP_DISTRIBUTE,
    STEP_HOIST_LOOP,
    STEP_INTERCHANGE,
    STEP_SET_DIRECTIVE,
    STEP_MAP_THREADS,
    STEP_CONTRACT_ARRAYS,
    STEP_SCALAR_REPLACE,
    STEP_SPLIT_ACCESSES,
    STEP_UNROLL_AND_JAM,
    STEP_TILE_SHARED,
    STEP_SINK_SLICES,
    STEP_PARALLELIZE_REDUCTION,
    STEP_CACHE_ROW,
    STEP_SPLIT_REDUCTION,
} StepKind;

typedef struct {
    StepKind kind;
    bool is_optional; /* the schedule continues without it if it is refused */
    union {
        struct {
            int depth; /* the number of parallel loops so far */
            int granted_assumptions;
        } nesting;
        struct {
            int from, to; /* the loop at level `from` moves to level `to` */
            bool keeps_directive;
        } interchange;
        struct {
            const Directive *outer, *inner; /* constructs and tuning clauses; `inner` may be null */
            int collapse_depth;
        } directive;
        struct {
            int depth; /* the number of mapped loops */
            ThreadAxis rows, columns;
            int team_size, unroll_factor;
        } threads;
        struct {
            bool is_team_wide; /* an inner loop must have equal bounds in all threads of a team */
        } jam;
        struct {
            int slice_depth;
        } tile;
        struct {
            int part_count;
            bool keeps_order; /* of the sums that the source does not allow to be reordered */
        } reduction;
    };
} Step;

/* A transformation is a pair of functions. `validate` returns the step's preconditions or a
 * refusal. `apply` modifies a nest that `validate` has accepted, and notes the change in it. */
typedef Preconditions StepValidator(const LoopNest *nest, const Step *step);
typedef void StepApplier(LoopNest *nest, const Step *step);

#endif
