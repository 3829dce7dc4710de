#include "source/dataflow/device_uses.h"
#include "source/dependence/effects.h"
#include "source/frontend/section_parser.h"

GArray *list_mapped_items(const Node *function, const Directive *directive) {
    GArray *items = g_array_new(false, false, sizeof(MappedItem));
    EACH (const Clause, clause, directive->clauses)
        EACH (const ListItem, item, clause->items)
            if (clause->kind == CLAUSE_MAP ||
                (clause->kind == CLAUSE_UNKNOWN && directive->kind == DIRECTIVE_DATA))
                g_array_append_vals(
                    items, &(MappedItem){parse_section(function, directive, item), clause, item},
                    1);
            else if (clause->kind & (CLAUSE_REDUCTION | CLAUSE_LASTPRIVATE) &&
                     !find_clause_by_name(directive, CLAUSE_MAP, item->name))
                g_array_append_vals(
                    items, &(MappedItem){parse_section(function, directive, item), NULL, item}, 1);
    if (!(directive->leaves & LEAF_TARGET) || !directive->statement)
        return items;
    g_autoptr(GPtrArray) arrays = g_ptr_array_new();
    EACH_NODE (node, directive->statement) {
        const Symbol *variable = get_variable(node);
        if (variable && variable->kind == SYMBOL_VARIABLE &&
            variable->type.category == TYPE_ARRAY &&
            !is_local(get_effects(directive->statement), variable) && !has_item(arrays, variable) &&
            !find_clause_by_name(directive, ~CLAUSE_SHARED, variable->name)) {
            add(arrays, variable);
            g_array_append_vals(items, &(MappedItem){{create_variable_value(variable)}}, 1);
        }
    }
    return items;
}

/* Returns whether a region may write through `pointer`, or through one that it does not map. */
static bool may_write_item(const ArrayWalk *walk, const Directive *directive, const GArray *items,
                           const HostValue *pointer) {
    const Effects *effects = get_effects(directive->statement);
    if (get_node_effects(walk, directive->statement)->unknown_call)
        return true;
    if (effects->unknown)
        return summarize_accesses(walk, directive->statement).writes;
    EACH (const Access, access, effects->accesses) {
        const HostValue *base =
            access->location.base ? convert_to_value(access->location.base) : NULL;
        bool is_other_item = false;
        for (guint i = 0; base && i < items->len; i++)
            is_other_item |= g_array_index(items, MappedItem, i).section.pointer == base;
        if (!access->writes || (access->location.variable && base != pointer) ||
            (is_other_item && base != pointer))
            continue;
        if (!base || base == pointer || may_point_to_array(walk, base))
            return summarize_accesses(walk, directive->statement).writes;
    }
    return false;
}

static bool has_plain_clauses(const Directive *directive) {
    EACH (const Clause, clause, directive->clauses)
        if (clause->kind & (CLAUSE_UNKNOWN | CLAUSE_DEVICE | CLAUSE_DEPEND | CLAUSE_NOWAIT |
                            CLAUSE_DEFAULTMAP | CLAUSE_HAS_DEVICE_ADDR) ||
            (clause->kind == CLAUSE_IF &&
             (clause->leaves & LEAF_TARGET || directive->kind == DIRECTIVE_DATA)) ||
            (clause->kind == CLAUSE_MAP && (clause->has_modifier || clause->deletes)))
            return false;
    return !directive->macros->len && !directive->is_embedded && !directive->is_repeated;
}

static void record_use(const ArrayWalk *walk, const Directive *directive, const MappedItem *item,
                       bool is_written) {
    const Clause *clause = item->clause;
    bool returns_output = !clause || clause->copies_to_host;
    Section section = translate_section(&walk->frame, item->section);
    if (walk->region && has_item(walk->region->mapped, section.pointer)) {
        if (is_written)
            add(walk->region->written, section.pointer);
        return;
    }
    add(walk->uses->uses,
        NEW(DeviceUse, section, directive, walk->frame.function, walk->root_position,
            walk->frame.is_conditional, walk->is_root_conditional,
            !clause || clause->copies_to_device, is_written && returns_output,
            is_written && !returns_output, returns_output));
}

GPtrArray *visit_maps(const ArrayWalk *walk, const Directive *directive, bool records_uses) {
    GPtrArray *pointers = g_ptr_array_new();
    g_autoptr(GPtrArray) clause_touches =
        list_clause_touches(walk->uses->points_to, walk->frame.function, directive);
    EACH (const Touch, touch, clause_touches)
        if (may_touch_array(walk, touch))
            refuse_directive(walk, directive, "has a clause that may read it on the host");
    g_autoptr(GArray) items = list_mapped_items(walk->frame.function, directive);
    for (guint i = 0; i < items->len; i++) {
        const MappedItem *item = &g_array_index(items, MappedItem, i);
        const HostValue *pointer = item->section.pointer;
        const Symbol *variable =
            pointer ? NULL
                    : resolve_name(walk->frame.function, directive->span.begin, item->item->name);
        if (is_array_pointer(walk, pointer) &&
            has_item(pointers, translate_value(&walk->frame, pointer))) {
            refuse_directive(walk, directive,
                             "maps it twice, so its transfers depend on the order of the maps");
        } else if (is_array_pointer(walk, pointer) && has_plain_clauses(directive)) {
            if (records_uses)
                record_use(walk, directive, item,
                           directive->leaves && may_write_item(walk, directive, items, pointer));
            if (records_uses || (item->clause && item->clause->copies_to_host))
                add(pointers, translate_value(&walk->frame, pointer));
        } else if (is_array_pointer(walk, pointer)) {
            refuse_directive(walk, directive, "has a clause that a hoisted map would change");
        } else if (!pointer) {
            if (!variable || variable->type.category == TYPE_OTHER ||
                may_point_to_array(walk, create_variable_value(variable)) ||
                may_point_to_array(walk, create_integer_value(0)))
                refuse_directive(walk, directive,
                                 text("maps `%s`, which may be it", item->item->text));
        } else if (may_point_to_array(walk, pointer)) {
            Section neighbour = translate_section(&walk->frame, item->section);
            GArray *neighbours = walk->uses->neighbours;
            bool is_known = false;
            for (guint j = 0; j < neighbours->len; j++)
                is_known |=
                    !memcmp(&g_array_index(neighbours, Section, j), &neighbour, sizeof neighbour);
            if (!is_known)
                g_array_append_val(neighbours, neighbour);
        }
    }
    return pointers;
}

/* The runtime cannot map a structure while only a part of it is present. */
static bool may_enclose_array(const ArrayWalk *walk, const Directive *directive, const Node *node) {
    const Symbol *variable = get_variable(node);
    if (node->type.category == TYPE_ARRAY && node->symbol && node->symbol->kind == SYMBOL_FIELD)
        return is_array_pointer(walk, convert_to_value(node));
    return variable && node->type.category == TYPE_OTHER &&
           !is_local(get_effects(directive->statement), variable) &&
           !find_clause_by_name(directive, ~CLAUSE_SHARED, variable->name) &&
           may_point_to_array(walk, create_variable_value(variable));
}

/* The host reads such a variable when it launches the region. */
static bool may_be_element(const ArrayWalk *walk, const Directive *directive, const Node *node) {
    const Symbol *variable = get_variable(node);
    if (!variable || variable->kind != SYMBOL_VARIABLE || !is_scalar_type(node->type) ||
        is_local(get_effects(directive->statement), variable) ||
        is_array_pointer(walk, create_variable_value(variable)))
        return false;
    EACH (const Origin, origin, walk->uses->origins)
        if (origin->site == variable)
            return true;
    g_autoptr(GPtrArray) storage = g_ptr_array_new();
    if (variable->flags & SYMBOL_IS_REFERENCE)
        find_storage(&(OriginQuery){walk->uses->points_to, walk->frame.function, storage}, node);
    return may_be_array(walk, storage);
}

void visit_target(const ArrayWalk *walk, const Directive *directive) {
    g_autoptr(GPtrArray) mapped = visit_maps(walk, directive, true);
    EACH_NODE (node, directive->statement) {
        if (may_be_element(walk, directive, node))
            refuse_directive(walk, directive, "may read an element of it on the host");
        if (may_enclose_array(walk, directive, node))
            refuse_directive(walk, directive, "may map a structure that holds it");
        const HostValue *pointer =
            node->type.category == TYPE_POINTER ? convert_to_value(node) : NULL;
        if (walk->element_type && node->kind == NODE_SUBSCRIPT &&
            is_array_pointer(walk, convert_to_value(get_child(node, 0))))
            *walk->element_type = node->type;
        if (!is_array_pointer(walk, pointer) ||
            has_item(mapped, translate_value(&walk->frame, pointer)))
            continue;
        if (!walk->region || !has_plain_clauses(directive))
            refuse_directive(walk, directive, "uses it without mapping it");
    }
    /* Inside a data region, a construct needs no map of its own. */
    if (walk->region && (!mapped->len || walk->uses->pointers->len > 1) &&
        summarize_accesses(walk, directive->statement).writes)
        g_ptr_array_extend(walk->region->written, walk->region->mapped, NULL, NULL);
}

DataRegion *enter_data_region(const ArrayWalk *walk, const Directive *directive) {
    GPtrArray *mapped = visit_maps(walk, directive, true);
    if (mapped->len)
        add(walk->uses->visited_data_directives, directive);
    if (mapped->len && walk->region)
        refuse_directive(walk, directive, "maps it inside another data region");
    return mapped->len ? NEW(DataRegion, mapped, g_ptr_array_new(), directive) : NULL;
}

void leave_data_region(const ArrayWalk *walk, const DataRegion *region, const Directive *closing) {
    g_autoptr(GPtrArray) returned = visit_maps(walk, closing, false);
    add_unique(walk->uses->visited_data_directives, closing);
    g_autoptr(GArray) items = list_mapped_items(walk->frame.function, closing);
    for (guint i = 0; i < items->len; i++) {
        Section section =
            translate_section(&walk->frame, g_array_index(items, MappedItem, i).section);
        EACH (const DeviceUse, use, walk->uses->uses)
            if (use->directive == region->opening && use->function == walk->frame.function &&
                use->section.pointer == section.pointer && !section_contains(section, use->section))
                refuse_directive(walk, closing, "may name only a part of it");
    }
    EACH (const HostValue, pointer, region->written)
        if (!has_item(returned, pointer))
            refuse_directive(walk, closing, "discards what the device has written to it");
    for (guint i = walk->uses->uses->len; region->written->len && i-- > 0;) {
        DeviceUse *use = walk->uses->uses->pdata[i];
        use->returns_output |= use->directive && use->directive->kind == DIRECTIVE_DATA;
    }
}
