#include "source/transform/cost_model.h"
#include "source/dataflow/iteration_counts.h"
#include "source/dependence/strides.h"

/* A 32-byte sector is transferred for each element of 4 bytes. */
static const double uncoalesced_cost = 8;
/* The share of the device's threads that hides the latency of its memory. */
static const double sufficient_occupancy = 0.25;
/* A thread's block hides latency too, as far as its loads are in flight together. */
static const double max_loads_in_flight = 8;

/* Returns how many of the nested NODE_FORs in `loops` are distributed over threads. */
static guint count_distributed_loops(const LoopNest *nest, const GPtrArray *loops) {
    guint count = nest->launch.loops ? nest->launch.loops->len : 0;
    EACH (const Node, loop, loops)
        EACH (const Directive, directive, loop->directives)
            if (!nest->launch.loops && directive->leaves & LEAVES_WORKSHARING)
                count = loop_index + (guint)get_collapse_depth(directive);
    return MIN(count, loops->len);
}

/* Returns the cost of one execution of `access`. */
static double estimate_access_cost(const LoopNest *nest, const Evaluation *evaluation,
                                   const Access *access, double capacity) {
    const Launch *launch = &nest->launch;
    g_autoptr(GPtrArray) distributed = copy_array(access->loops);
    g_ptr_array_set_size(distributed, (int)count_distributed_loops(nest, access->loops));
    double thread_count = count_iterations(evaluation, distributed, NULL);
    if (isnan(thread_count))
        return NAN;
    const Loop *along = launch->columns.loop;
    if (!along && distributed->len)
        along = ((const Node *)distributed->pdata[distributed->len - 1])->loop;
    if (launch->part_count) {
        thread_count = launch->part_count * fmax(thread_count, launch->total_count);
        if (launch->is_along_inner && access->loops->len > distributed->len)
            along = ((const Node *)access->loops->pdata[distributed->len])->loop;
    } else if (launch->loops) {
        thread_count *= fmin(1, max_loads_in_flight / get_block_size(launch));
    }
    bool is_uncoalesced = along && !launch->tiles &&
                          classify_stride(evaluation->effects, access, along) == STRIDE_LONG;
    return (is_uncoalesced ? uncoalesced_cost : 1) *
           fmax(1, sufficient_occupancy * capacity / fmax(thread_count, 1));
}

double estimate_cost(const LoopNest *nest, const GArray *values, double capacity) {
    enum { MAX_ACCESSES = 2000 };
    const Node *root = nest->launch.loops ? nest->target->nest : nest->statement;
    Evaluation evaluation = {get_effects(root), values};
    double total_cost = 0, total_count = 0;
    if (evaluation.effects->accesses->len > MAX_ACCESSES)
        return NAN;
    EACH (const Access, access, evaluation.effects->accesses) {
        if (!is_memory_access(evaluation.effects, access))
            continue;
        double count = count_iterations(&evaluation, access->loops, NULL);
        total_cost += count * estimate_access_cost(nest, &evaluation, access, capacity);
        total_count += count;
    }
    return total_cost / total_count;
}
