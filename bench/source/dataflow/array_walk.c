#include "source/dataflow/array_walk.h"

void refuse_at(const ArrayWalk *walk, const Node *node, const char *problem) {
    require_all(&walk->uses->preconditions,
                refuse_because(REFUSAL_DEPENDENCE, "%s, at %s:%d", problem,
                               walk->frame.function->file->name, get_node_line(node)));
}

void refuse_directive(const ArrayWalk *walk, const Directive *directive, const char *problem) {
    require_all(&walk->uses->preconditions,
                refuse_because(REFUSAL_DEPENDENCE, "the directive at %s:%d %s",
                               directive->file->name, get_directive_line(directive), problem));
}

bool may_be_array(const ArrayWalk *walk, const GPtrArray *origins) {
    EACH (const Origin, origin, origins) {
        g_autoptr(GPtrArray) resolved =
            resolve_in_frame(walk->uses->points_to, &walk->frame, origin);
        if (may_overlap(walk->uses->points_to, resolved, walk->uses->origins))
            return true;
    }
    return false;
}

bool may_touch_array(const ArrayWalk *walk, const Touch *touch) {
    bool differs = are_distinct_types(walk->frame.function, touch->type, walk->uses->element_type);
    g_autoptr(GPtrArray) origins = g_ptr_array_new();
    add(origins, touch->origin);
    return !differs && may_be_array(walk, origins);
}

const HostEffects *get_node_effects(const ArrayWalk *walk, const Node *node) {
    return get_host_effects(walk->uses->points_to, walk->frame.function, node);
}

ArrayAccessSummary summarize_accesses(const ArrayWalk *walk, const Node *node) {
    ArrayAccessSummary summary = {0};
    EACH (const Touch, touch, get_node_effects(walk, node)->touches)
        if (may_touch_array(walk, touch))
            summary = (ArrayAccessSummary){true, summary.writes || touch->writes,
                                           summary.may_release || touch->may_release};
    return summary;
}

bool is_array_pointer(const ArrayWalk *walk, const HostValue *value) {
    return value && has_item(walk->uses->pointers, translate_value(&walk->frame, value));
}

bool may_point_to_array(const ArrayWalk *walk, const HostValue *value) {
    g_autoptr(GPtrArray) origins = g_ptr_array_new();
    find_value_pointees(&(OriginQuery){walk->uses->points_to, walk->frame.function, origins},
                        value);
    return may_be_array(walk, origins);
}
