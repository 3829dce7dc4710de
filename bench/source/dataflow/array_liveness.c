#include "source/dataflow/array_liveness.h"
#include "source/dataflow/host_effects.h"
#include "source/dependence/effects.h"

typedef struct {
    PointsTo *points_to;
    const GPtrArray *origins;
    const Placement *range;
    ArrayLiveness result;
} LivenessSearch;

/* Returns whether each activation of `function` creates the object, and no other code keeps it. */
static bool is_owned(const Node *function, const Origin *origin) {
    const Symbol *variable = origin->site;
    if (origin->kind == ORIGIN_VARIABLE)
        return is_local(get_effects(function), variable) && variable->type.category == TYPE_ARRAY;
    EACH_NODE (node, function)
        if (node->kind == NODE_RETURN && node->children->len && !is_arithmetic(get_child(node, 0)))
            return false;
    return origin->kind == ORIGIN_HEAP &&
           contains_node(function, origin->call ? origin->call : origin->site);
}

static bool is_created_undefined(const Node *function, const Origin *origin) {
    const Node *call = origin->site;
    if (origin->kind == ORIGIN_HEAP)
        return !origin->call && call->kind == NODE_CALL && call->symbol &&
               equal(call->symbol->name, "malloc");
    EACH_NODE (node, function)
        if (node->kind == NODE_VARIABLE && node->symbol == origin->site)
            return !get_initializer(node);
    return false;
}

/* A call of free() does not count. */
static bool accesses_array(const LivenessSearch *search, const Node *node) {
    const HostEffects *effects = get_host_effects(search->points_to, search->range->function, node);
    EACH (const Touch, touch, effects->touches) {
        g_autoptr(GPtrArray) resolved = g_ptr_array_new();
        resolve_origin(&(OriginQuery){search->points_to, NULL, resolved}, touch->origin);
        if (!touch->may_release && may_overlap(search->points_to, resolved, search->origins))
            return true;
    }
    return effects->obstacle;
}

/* `node` is the range's block, or encloses it. */
static void visit_ancestor(LivenessSearch *search, const Node *node) {
    const Placement *range = search->range;
    if (node->kind != NODE_BLOCK && node->kind != NODE_IF)
        search->result = (ArrayLiveness){true, true};
    EACH (const Node, child, node->children)
        if (node != range->block && contains_node(child, range->block))
            visit_ancestor(search, child);
        else if (node == range->block ? child_index < range->first
                                      : child->span.begin < range->block->span.begin)
            search->result.is_defined_before |= accesses_array(search, child);
        else if (node != range->block || child_index > range->last)
            search->result.is_live_after |= accesses_array(search, child);
}

ArrayLiveness find_array_liveness(PointsTo *points_to, const GPtrArray *origins,
                                  const Placement *range) {
    LivenessSearch search = {points_to, origins, range};
    /* A recursive call, which is an obstacle, may pass one activation's array to another. */
    bool is_shared = !origins->len ||
                     get_host_effects(points_to, range->function, range->function)->obstacle ||
                     may_have_escaped(points_to, origins);
    EACH (const Origin, origin, origins) {
        is_shared = is_shared || !is_owned(range->function, origin);
        search.result.is_defined_before |=
            is_shared || !is_created_undefined(range->function, origin);
    }
    if (is_shared)
        return (ArrayLiveness){true, true};
    visit_ancestor(&search, get_last_child(range->function));
    return search.result;
}
