#include "source/dataflow/pointer_classes.h"
#include "source/dependence/effects.h"

enum { MAX_COPIES = 2000, MAX_CALL_DEPTH = 16 };

static void add_copy(const Frame *frame, const Node *position, const HostValue *destination,
                     const HostValue *source, GArray *copies) {
    const Frame *root = frame;
    for (; root->caller; root = root->caller)
        position = root->call;
    g_array_append_vals(copies,
                        &(PointerCopy){translate_value(frame, destination),
                                       translate_value(frame, source), position->span.begin},
                        1);
}

static const HostValue *convert_swapped(const Node *operand) {
    const HostValue *value = convert_to_value(operand);
    return operand->type.category == TYPE_OTHER ? create_member_value(value, "data()", false)
                                                : value;
}

static int get_call_depth(const Frame *frame) {
    return frame->caller ? 1 + get_call_depth(frame->caller) : 0;
}

bool collect_pointer_copies(PointsTo *points_to, const Frame *frame, const Node *node,
                            GArray *copies) {
    const Node *callee = node->kind == NODE_CALL ? get_callee(node) : NULL, *swapped[2],
               *first = get_child(node, 0);
    if (get_leaves(node->directives) & LEAF_TARGET)
        return true;
    if (match_swap(node, swapped))
        for (int i = 0; i < 2; i++)
            add_copy(frame, node, convert_swapped(swapped[i]), convert_swapped(swapped[!i]),
                     copies);
    else if (node->flags & NODE_ASSIGNS && first->type.category == TYPE_POINTER)
        add_copy(frame, node, convert_to_value(first),
                 is_plain_assignment(node) ? convert_to_value(get_child(node, 1)) : NULL, copies);
    else if (node->kind == NODE_VARIABLE && node->type.category == TYPE_POINTER &&
             get_initializer(node) &&
             !g_hash_table_contains(get_effects(frame->function)->definitions, node->symbol))
        add_copy(frame, node, create_variable_value(node->symbol),
                 convert_to_value(get_initializer(node)), copies);
    const HostEffects *effects = callee ? get_host_effects(points_to, callee, callee) : NULL;
    if (effects && effects->assigns_pointers &&
        (get_call_depth(frame) == MAX_CALL_DEPTH ||
         !collect_pointer_copies(points_to, &(Frame){callee, node, frame}, get_last_child(callee),
                                 copies)))
        return false;
    EACH (const Node, child, node->children)
        if (!collect_pointer_copies(points_to, frame, child, copies))
            return false;
    return copies->len < MAX_COPIES;
}

/* Returns the name of the member that `value` is, with or without an object; or null. */
static const char *get_member_name(const HostValue *value) {
    return value->kind == VALUE_MEMBER                                ? value->name
           : value->variable && value->variable->kind == SYMBOL_FIELD ? value->variable->name
                                                                      : NULL;
}

GPtrArray *find_pointer_class(const GArray *copies, const HostValue *pointer) {
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    add(members, pointer);
    /* A converted pointer takes part in no exchange. */
    if (pointer && pointer->kind == VALUE_CAST) {
        g_autoptr(GPtrArray) operands = find_pointer_class(copies, pointer->left);
        return operands && operands->len == 1 ? g_steal_pointer(&members) : NULL;
    }
    EACH (const HostValue, member, members) {
        if (!member || (member->kind != VALUE_VARIABLE && member->kind != VALUE_MEMBER))
            return NULL;
        for (guint i = 0; i < copies->len; i++) {
            const PointerCopy *copy = &g_array_index(copies, PointerCopy, i);
            if (copy->destination == member)
                add_unique(members, copy->source);
            else if (copy->source == member)
                add_unique(members, copy->destination);
        }
    }
    EACH (const HostValue, member, members)
        for (guint i = 0; i < copies->len; i++) {
            const HostValue *destination = g_array_index(copies, PointerCopy, i).destination;
            /* Two members with one name may be one variable. */
            if (get_member_name(member) && !has_item(members, destination) &&
                (!destination || get_member_name(destination) == get_member_name(member)))
                return NULL;
        }
    return g_steal_pointer(&members);
}
