#include "source/transform/split_reduction.h"
#include "source/dependence/aliases.h"
#include "source/dependence/locations.h"
#include "source/transform/kernel_boundaries.h"

/* libomptarget reuses an allocation up to this size, and calls the driver for a larger one. */
enum { MAX_TOTALS_BYTES = 8 << 10 };

/* Returns the body's only shared loop; or null. */
static const Node *find_shared_loop(const LoopNest *nest) {
    const Node *shared = NULL;
    int count = 0;
    EACH_NODE (node, get_launch_body(nest))
        if (node->kind == NODE_SHARED_LOOP)
            shared = node, count++;
    return count == 1 && has_item(get_launch_body(nest)->children, shared) ? shared : NULL;
}

static int count_totals(const Node *shared) {
    int max_size = 1;
    EACH (const Node, partial, shared->children)
        max_size = partial_index ? MAX(max_size, partial->symbol->type.size) : max_size;
    return MAX_TOTALS_BYTES / max_size;
}

/* The loop runs ahead of the rest of the body, so it must store nothing, and load nothing that the
 * statements before it store. */
static Preconditions check_early_execution(const Target *target, const Node *loop) {
    Preconditions result = {0};
    EACH (const Access, load, target->effects->accesses) {
        if (!contains_node(loop->origin, load->node) || !is_memory_access(target->effects, load))
            continue;
        bool is_held_in_variable = !find_derived_node(loop, load->node);
        EACH (const Access, store, target->effects->accesses) {
            bool is_earlier = store->writes && is_memory_access(target->effects, store) &&
                              store->node->span.begin < loop->span.end;
            if (is_held_in_variable || !is_earlier)
                continue;
            if (have_same_base(&load->location, &store->location))
                return refuse_because(REFUSAL_DEPENDENCE, "its sum reads what the body stores");
            require_all(&result, check_disjoint(target, target->effects, load, store));
        }
    }
    return result;
}

Preconditions validate_split_reduction(const LoopNest *nest, const Step *step) {
    (void)step;
    const Node *shared = find_shared_loop(nest);
    Preconditions refusal =
        refuse_because(REFUSAL_UNPROFITABLE, "it has no single sum that stands alone");
    if (!shared || shared->children->len < 2 || get_child(shared, 0)->loop->step_value != 1 ||
        !can_span_kernels(nest->target) ||
        2 * nest->launch.rows.iteration_count > count_totals(shared))
        return refusal;
    /* An expanded variable has its value only in the second kernel. */
    EACH_NODE (node, shared)
        if (node->is_expanded)
            return refusal;
    Preconditions result = check_early_execution(nest->target, get_child(shared, 0));
    return result.assumptions ? refusal : result;
}

void apply_split_reduction(LoopNest *nest, const Step *step) {
    (void)step;
    nest->launch.split_loop = find_shared_loop(nest);
    nest->launch.total_count = count_totals(nest->launch.split_loop);
    note_change(nest, "several teams share each sum, and a second kernel adds their totals");
}
