#include "source/transform/interchange.h"
#include "source/dependence/effects.h"
#include "source/dependence/host_values.h"

/* A bound that moves into another loop's scope must not use a name that this loop declares. */
static bool uses_name(const Node *root, const char *name) {
    EACH_NODE (node, root)
        if (node->kind == NODE_NAME && node->symbol && node->symbol->name == name)
            return true;
    return false;
}

static bool can_move_bound(const Target *target, const Node *bound, int depth) {
    for (int level = 0; bound && level < depth; level++)
        if (uses_name(bound, get_target_loop(target, level)->index->name))
            return false;
    return !bound ||
           (is_invariant(target->effects, bound) &&
            (depth <= target->collapsed || (!reads_memory(bound) && !may_divide_by_zero(bound))));
}

Preconditions validate_interchange(const LoopNest *nest, const Step *step) {
    const Target *target = nest->target;
    int depth = MAX(step->interchange.from, step->interchange.to) + 1;
    if (step->interchange.from == step->interchange.to || depth > (int)target->loops->len)
        return refuse_because(REFUSAL_UNPROFITABLE, "its loops are already in the best order");
    if (depth > target->parallel_depth)
        return target->parallel[target->parallel_depth];
    if (find_clause_in(target->chain, CLAUSE_LASTPRIVATE))
        return refuse_because(REFUSAL_DEPENDENCE,
                              "it has `lastprivate`, which depends on the order of its iterations");
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (int level = 0; level < depth; level++) {
        const Loop *loop = get_target_loop(target, level);
        if (!loop->header.end || has_item(names, loop->index->name) ||
            !can_move_bound(target, loop->start, depth) ||
            !can_move_bound(target, loop->limit, depth) ||
            !can_move_bound(target, loop->step, depth))
            return refuse_because(REFUSAL_UNSUPPORTED,
                                  "the header of the loop over %s cannot be moved",
                                  loop->index->name);
        add(names, loop->index->name);
        /* The user's directive privatizes an outer variable only as the index of its own loops. */
        if (step->interchange.keeps_directive && depth > target->collapsed &&
            (!target->collapsed || !loop->declares_index ||
             (level && loop->statement->directives->len)))
            return refuse_because(REFUSAL_UNPROFITABLE,
                                  "its directives do not suit another order of the loops");
    }
    return target->parallel[depth - 1];
}

void apply_interchange(LoopNest *nest, const Step *step) {
    int from = step->interchange.from, to = step->interchange.to;
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (int level = 0; level <= MAX(from, to); level++)
        add(order, get_nest_loop(nest, level));
    const Loop *moved = ((const Node *)order->pdata[from])->loop,
               *passed = ((const Node *)order->pdata[to])->loop;
    g_ptr_array_insert(order, to, g_ptr_array_remove_index(order, (guint)from));
    EACH (const Node, source, order) {
        const Node *position = get_nest_loop(nest, (int)source_index);
        Node *loop = derive_node(position);
        loop->loop = source->loop;
        for (guint i = 0; i < 3; i++)
            loop->children->pdata[i] = source->children->pdata[i];
        nest->statement = replace_node(nest->statement, position, loop);
    }
    nest->is_reordered = true;
    note_change(nest, text("the loop over %s moves %s the loop over %s", moved->index->name,
                           to > from ? "inside" : "outside", passed->index->name));
}
