#include "source/transform/placement_checks.h"
#include "source/dependence/host_values.h"
#include "source/frontend/section_parser.h"
#include "source/transform/placement_builds.h"

enum { MAX_NEIGHBOURS = 8 };

typedef struct {
    const Directive *directive;
    GPtrArray *origins;
} DataMap;

static void add_data_maps(PlacementContext *context, const Node *function) {
    g_autoptr(GPtrArray) directives = list_directives_in(function, function->span);
    EACH (const Directive, directive, directives) {
        g_autoptr(GArray) items = list_mapped_items(function, directive);
        DataMap map = {directive, g_ptr_array_new()};
        OriginQuery query = {context->points_to, NULL, map.origins};
        for (guint i = 0; directive->kind == DIRECTIVE_DATA && i < items->len; i++) {
            const MappedItem *item = &g_array_index(items, MappedItem, i);
            const HostValue *variable = create_variable_value(
                resolve_name(function, directive->span.begin, item->item->name));
            if (!item->section.pointer) /* any that has escaped */
                find_value_pointees(&query, create_integer_value(0));
            if (item->section.pointer || variable)
                find_value_pointees(&query,
                                    item->section.pointer ? item->section.pointer : variable);
        }
        if (map.origins->len)
            add(context->data_maps, g_memdup2(&map, sizeof map));
    }
}

PlacementContext create_placement_context(const Codebase *codebase, int granted_assumptions) {
    PlacementContext context = {analyze_pointers(codebase), g_ptr_array_new(), granted_assumptions};
    context.callers = build_caller_graph(codebase, context.points_to);
    EACH (const TranslationUnit, unit, codebase->units)
        EACH (const Node, function, unit->functions)
            if (function->file && function->symbol &&
                (function->symbol->definition == function || !function->symbol->definition))
                add_data_maps(&context, function);
    return context;
}

static Preconditions check_map_types(PlacementCheck *check) {
    Placement *placement = check->placement;
    const Directive *discarding = NULL;
    bool transfers = check->uses.accesses->len;
    EACH (const DeviceUse, use, check->uses.uses) {
        discarding = use->discards_output ? use->directive : discarding;
        transfers |= use->needs_input || use->returns_output;
        placement->is_written |= use->returns_output;
        if (use->directive)
            add_unique(placement->constructs, use->directive);
    }
    placement->needs_input = transfers && (placement->needs_input || check->uses.accesses->len);
    if (discarding && transfers)
        return REFUSE("the construct at %s:%d writes it and does not copy it back, so the next "
                      "transfer resets it",
                      discarding->file->name, get_directive_line(discarding));
    return placement->is_anchor_conditional && check->uses.has_repeated_whole_access
               ? REFUSE("the host accesses it more often than the device may")
               : (Preconditions){0};
}

/* Under another data construct, an update would change what the program sees. */
static Preconditions check_other_maps(PlacementCheck *check) {
    PointsTo *points_to = check->context->points_to;
    EACH (const DataMap, map, check->context->data_maps)
        if (!has_item(check->uses.visited_data_directives, map->directive) &&
            (may_overlap(points_to, map->origins, check->uses.origins) ||
             may_overlap(points_to, map->origins, check->uses.updated_origins)))
            return REFUSE("the directive at %s:%d may map it too", map->directive->file->name,
                          get_directive_line(map->directive));
    if (check->uses.neighbours->len > MAX_NEIGHBOURS)
        return REFUSE("a guard would have to compare it with %u other arrays",
                      check->uses.neighbours->len);
    for (guint i = 0; i < check->uses.neighbours->len; i++)
        if (!is_usable_section(check, g_array_index(check->uses.neighbours, Section, i),
                               check->root.function) ||
            check->effects->assigns_pointers != check->placement->is_swapped ||
            check->placement->is_anchor_conditional)
            return REFUSE("another mapped array may overlap it, and no guard can test that");
    EACH (const Origin, origin, check->uses.origins)
        if (origin->kind == ORIGIN_VARIABLE &&
            ((const Symbol *)origin->site)->flags & SYMBOL_IS_STATIC &&
            may_be_declare_target(check->root.function->file->unit->codebase, origin->site))
            return REFUSE("it may be declared for the target");
    return (Preconditions){0};
}

/* Code outside the range must not see the host's stale copy. */
static Preconditions check_other_code(const PlacementCheck *check) {
    const CallerGraph *callers = &check->context->callers;
    const Directive *parallel = find_host_parallel_construct(callers, check->root.function);
    if (parallel)
        return REFUSE("the directive at %s:%d lets several host threads run it",
                      parallel->file->name, get_directive_line(parallel));
    if (callers->has_exception_handler && check->effects->may_throw)
        return REFUSE("an exception or `longjmp` may skip the copy to the host");
    return callers->has_exit_handler && check->effects->calls_exit &&
                   may_have_escaped(check->context->points_to, check->uses.origins)
               ? REFUSE("`exit` may run a handler that reads it")
               : (Preconditions){0};
}

static void collect_exits(Placement *placement, const Node *parent, const Node *node,
                          bool binds_break, bool binds_continue) {
    bool is_loop = node->kind == NODE_FOR || node->kind == NODE_WHILE;
    if (node->kind == NODE_RETURN || (node->kind == NODE_BREAK && !binds_break) ||
        (node->kind == NODE_CONTINUE && !binds_continue))
        add(placement->exits, NEW(HostStatement, placement->function, parent, node));
    EACH (const Node, child, node->children)
        collect_exits(placement, node, child, binds_break || is_loop || node->kind == NODE_SWITCH,
                      binds_continue || is_loop);
}

static bool is_editable(HostStatement position) {
    const Node *statement = position.statement;
    return statement->is_exact && statement->file == position.function->file &&
           !file_find_enclosing_expansion(statement->file, statement->span.begin).end &&
           statement->kind != NODE_CASE;
}

static Preconditions check_control_flow(PlacementCheck *check) {
    Placement *placement = check->placement;
    if (check->effects->obstacle)
        return REFUSE("offbench does not follow `%s` at %s", quote_node(check->effects->obstacle),
                      locate_node(check->effects->obstacle));
    EACH_NODE (node, placement->function)
        if (node->kind == NODE_LABEL)
            return REFUSE("%s() has a `goto`", placement->function->symbol->name);
    EACH (const Node, statement, check->range->children)
        collect_exits(placement, placement->block, statement, false, false);
    bool has_positions = is_editable((HostStatement){placement->function,
                                                     .statement = get_child(check->range, 0)}) &&
                         is_editable((HostStatement){placement->function,
                                                     .statement = get_last_child(check->range)});
    EACH (const HostStatement, jump, placement->exits)
        has_positions &= is_editable(*jump);
    return has_positions ? (Preconditions){0}
                         : REFUSE("a macro hides where its range starts or ends");
}

void complete_placement(const PlacementContext *context, Placement *placement,
                        const GPtrArray *pointers, const GArray *copies) {
    Node *range = CREATE_NODE(NODE_BLOCK, NULL);
    for (guint i = placement->first; i <= placement->last; i++)
        add(range->children, get_child(placement->block, i));
    range->span = (Span){get_child(range, 0)->span.begin, get_last_child(range)->span.end};
    range->directives = get_child(range, 0)->directives;
    PlacementCheck check = {context,
                            placement,
                            pointers,
                            {placement->function, .scope_begin = range->span.begin},
                            range,
                            get_host_effects(context->points_to, placement->function, range),
                            g_ptr_array_new()};
    GPtrArray *origins = g_ptr_array_new();
    EACH (const HostValue, pointer, pointers)
        find_value_pointees(&(OriginQuery){context->points_to, NULL, origins, check.functions},
                            pointer);
    placement->sections = g_array_new(false, false, sizeof(Section));

    placement->exits = g_ptr_array_new(), placement->constructs = g_ptr_array_new();
    placement->raises_peak_memory = check.effects->constructs->len > 1;
    Preconditions *result = &placement->preconditions;
    if (!require_all(result, check_control_flow(&check)))
        return;
    check.uses = collect_array_uses(context->points_to, pointers, origins, &check.root, placement);
    placement->neighbours = check.uses.neighbours, placement->accesses = check.uses.accesses;
    if (check.effects->unknown_call && may_have_escaped(context->points_to, check.uses.origins))
        require_no_host_access(&check);
    bool is_valid = require_all(result, check.uses.preconditions) &&
                    require_all(result, choose_anchor(&check, copies)) &&
                    require_all(result, check_shadowing(&check)) &&
                    require_all(result, check_other_code(&check)) &&
                    require_all(result, check_map_types(&check)) &&
                    require_all(result, check_other_maps(&check)) &&
                    require_all(result, check_other_builds(&check));
    if (is_valid)
        narrow_map_types(&check);
    if (is_valid && !is_editable(placement->anchor))
        require_all(result, REFUSE("a macro hides the statement that maps it"));
    if (get_assumption_kinds(result) & ~context->granted_assumptions)
        require_all(result, REFUSE("it is not known that %s", describe_assumptions(result)));
}
