#include "source/transform/placement_sections.h"
#include "source/dataflow/exposed_uses.h"
#include "source/dataflow/pointer_classes.h"
#include "source/dependence/effects.h"

const char *locate_node(const Node *node) {
    return text("%s:%d", node->file ? node->file->name : "", get_node_line(node));
}

void require_no_host_access(PlacementCheck *check) {
    const Node *call = check->effects->unknown_call;
    const char *name = call->kind == NODE_CALL && call->symbol ? text("%s()", call->symbol->name)
                                                               : text("`%s`", quote_node(call));
    require_assumption(&check->placement->preconditions, ASSUME_NO_HOST_ACCESS,
                       text("%s at %s, and any other call there that cannot be analysed, neither "
                            "accesses a mapped array nor changes its pointer or its size",
                            name, locate_node(call)));
}

static bool may_overlap_touch(const PlacementCheck *check, const Touch *touch,
                              const GPtrArray *storage) {
    g_autoptr(GPtrArray) resolved =
        resolve_in_frame(check->context->points_to, &check->root, touch->origin);
    return may_overlap(check->context->points_to, resolved, storage);
}

/* A pointer of the class may change, because each of its assignments is known. */
static bool is_unchanged(PlacementCheck *check, const HostValue *value) {
    if (!value || value->kind < VALUE_VARIABLE)
        return true;
    const Symbol *variable = value->variable;
    bool is_named =
        value->kind == VALUE_MEMBER ||
        (variable && variable->kind != SYMBOL_ENUMERATOR && !(variable->flags & SYMBOL_HAS_VALUE) &&
         variable->type.category != TYPE_ARRAY && variable->type.category != TYPE_OTHER);
    const char *member = !variable                        ? value->name
                         : variable->kind == SYMBOL_FIELD ? variable->name
                                                          : NULL;
    g_autoptr(GPtrArray) storage = g_ptr_array_new();
    if (is_named)
        find_value_storage(&(OriginQuery){check->context->points_to, NULL, storage}, value);
    bool is_in_class = has_item(check->pointers, value);
    if (is_named && check->effects->unknown_call &&
        may_have_escaped(check->context->points_to, storage))
        require_no_host_access(check);
    if (is_in_class && variable && has_escaped(get_effects(check->root.function), variable) &&
        may_have_escaped(check->context->points_to, storage))
        return false;
    EACH (const Touch, touch, check->effects->touches) {
        bool is_counted = is_in_class && (touch->type.category == TYPE_POINTER || touch->member);
        bool is_element = member && !touch->member && is_scalar_type(touch->type) &&
                          (touch->type.category == TYPE_REAL || strchr(member, '('));
        is_element |=
            variable && are_distinct_types(check->root.function, touch->type, variable->type);
        if (is_named && touch->writes && !is_counted && !is_element &&
            (touch->member ? touch->member == member ||
                                 (member && strchr(member, '(') && strchr(touch->member, '('))
                           : may_overlap_touch(check, touch, storage)))
            return false;
    }
    return value->operation != OPERATOR_DEREFERENCE || value->left->kind == VALUE_VARIABLE ||
                   value->left->kind == VALUE_MEMBER
               ? is_unchanged(check, value->left) && is_unchanged(check, value->right)
               : false;
}

/* A bound that is read through a pointer could change without a trace. */
static bool has_plain_dereference(const HostValue *value, bool is_object) {
    return value && ((value->operation == OPERATOR_DEREFERENCE && !is_object) ||
                     has_plain_dereference(value->left, value->kind == VALUE_MEMBER) ||
                     has_plain_dereference(value->right, false));
}

bool is_usable_section(PlacementCheck *check, Section section, const Node *source) {
    const HostValue *parts[] = {section.pointer, section.lower, section.length};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (has_plain_dereference(parts[i], false) ||
            !is_visible_in_root(&check->root, source, parts[i]) || !is_unchanged(check, parts[i]))
            return false;
    return section.pointer;
}

/* Returns the pointers of the class that hold an array when the range starts. */
static GPtrArray *list_live_pointers(PlacementCheck *check) {
    GPtrArray *live = g_ptr_array_new();
    EACH (const HostValue, pointer, check->pointers) {
        const Symbol *variable = pointer->variable;
        bool is_local =
            variable && variable->kind == SYMBOL_VARIABLE && !(variable->flags & SYMBOL_IS_STATIC);
        bool is_temporary =
            is_local && (!is_visible_in_root(&check->root, check->root.function, pointer) ||
                         (check->pointers->len > 1 && !has_exposed_use(check->range, variable)));
        if (!is_temporary)
            add(live, pointer);
    }
    return live;
}

/* Returns the first certain use of `pointer` in the statement `position`; or null. */
static const DeviceUse *find_certain_use(const PlacementCheck *check, HostStatement position,
                                         const HostValue *pointer) {
    EACH (const DeviceUse, use, check->uses.uses)
        if (use->position.statement == position.statement && !use->is_conditional &&
            use->section.pointer == pointer)
            return use;
    return NULL;
}

static bool covers_all_uses(const PlacementCheck *check, Section section) {
    EACH (const DeviceUse, use, check->uses.uses)
        if (!section_contains(section, use->section) ||
            (!use->directive && !section_contains(use->section, section)))
            return false;
    return true;
}

Preconditions choose_anchor(PlacementCheck *check, const GArray *copies) {
    Placement *placement = check->placement;
    g_autoptr(GPtrArray) live = list_live_pointers(check);
    EACH (const DeviceUse, use, check->uses.uses) {
        g_array_set_size(placement->sections, 0);
        EACH (const HostValue, pointer, live) {
            const DeviceUse *certain = find_certain_use(check, use->position, pointer);
            if (certain && covers_all_uses(check, certain->section) &&
                is_usable_section(check, certain->section, certain->function))
                g_array_append_val(placement->sections, certain->section);
        }
        if (!live->len || placement->sections->len < live->len)
            continue;
        for (guint i = 0; i < copies->len; i++) {
            const PointerCopy *copy = &g_array_index(copies, PointerCopy, i);
            placement->is_swapped |= has_item(live, copy->destination);
            if (has_item(live, copy->destination) &&
                copy->offset < use->position.statement->span.end)
                return REFUSE("its pointer changes before it is first mapped");
        }
        placement->anchor = use->position;
        placement->is_anchor_conditional = use->is_position_conditional;
        EACH (const HostStatement, jump, placement->exits)
            if (jump->statement == use->position.statement)
                return REFUSE("it is first mapped in a `return` statement");
        placement->needs_input =
            !use->returns_output || use->is_conditional || use_index || live->len > 1;
        EACH (const DeviceUse, other, check->uses.uses)
            placement->needs_input |= other->directive == use->directive && other->needs_input;
        return (Preconditions){0};
    }
    return REFUSE(
        "no statement of %s() is certain to map all of it, with a size that stays the same",
        check->root.function->symbol->name);
}

static bool are_names_visible(const Placement *placement, guint offset) {
    for (guint i = 0; i < placement->sections->len + placement->neighbours->len; i++)
        if (!is_section_visible(placement->function, offset, get_guarded_section(placement, i)))
            return false;
    return true;
}

Preconditions check_shadowing(const PlacementCheck *check) {
    const Placement *placement = check->placement;
    bool is_visible = are_names_visible(placement, check->range->span.end) &&
                      are_names_visible(placement, placement->anchor.statement->span.begin);
    EACH (const HostStatement, jump, placement->exits)
        is_visible &= are_names_visible(placement, jump->statement->span.begin);
    EACH (const HostAccess, access, placement->accesses)
        is_visible &= access->section.pointer ||
                      (are_names_visible(placement, access->position.statement->span.begin) &&
                       are_names_visible(placement, access->position.statement->span.end - 1));
    return is_visible ? (Preconditions){0}
                      : REFUSE("a declaration in %s() hides a name that its section uses",
                               placement->function->symbol->name);
}
