#include "source/transform/hoist_data.h"
#include "source/dataflow/array_uses.h"
#include "source/dataflow/pointer_classes.h"
#include "source/transform/placement_checks.h"

enum { MAX_CALL_DEPTH = 16, MAX_CANDIDATE_STEPS = 20000 };

typedef struct {
    PlacementContext context;
    GHashTable *considered; /* the set of directives whose arrays are considered */
    GHashTable *placed;     /* the set of keys of the maps that a placement covers */
    GHashTable *reasons;    /* for the key of a map, its KeptMap */
    GPtrArray *placements;
} Planner;

/* A map that a block's statements lead to. */
typedef struct {
    const HostValue *pointer; /* in the block's names */
    const Directive *construct;
    Section section;
    guint statement_index;
    bool is_in_loop;
} Candidate;

static const char *get_map_key(const Directive *construct, Section section) {
    return text("%p %p", (const void *)construct, (const void *)section.pointer);
}

static bool is_mapped_array(Section section) {
    return section.length || (section.pointer && section.pointer->variable &&
                              section.pointer->variable->type.category == TYPE_ARRAY);
}

static void add_candidates(const Planner *planner, const Frame *frame, const Directive *directive,
                           Candidate candidate, GArray *candidates) {
    if (!g_hash_table_contains(planner->considered, directive))
        return;
    g_autoptr(GArray) items = list_mapped_items(frame->function, directive);
    for (guint i = 0; i < items->len; i++) {
        candidate.section = g_array_index(items, MappedItem, i).section;
        candidate.construct = directive;
        candidate.pointer = translate_value(frame, candidate.section.pointer);
        if (is_mapped_array(candidate.section))
            g_array_append_val(candidates, candidate);
    }
}

static void collect_candidates(const Planner *planner, const Frame *frame, const Node *node,
                               Candidate candidate, int depth, GArray *candidates) {
    const Node *callee = node->kind == NODE_CALL ? get_callee(node) : NULL;
    const HostEffects *effects =
        callee ? get_host_effects(planner->context.points_to, callee, callee) : NULL;
    EACH (const Directive, directive, node->directives)
        if (!directive->is_standalone || depth || candidate.is_in_loop)
            add_candidates(planner, frame, directive, candidate, candidates);
    if (get_leaves(node->directives) & LEAF_TARGET || candidates->len > MAX_CANDIDATE_STEPS)
        return;
    if (effects && effects->constructs->len && depth < MAX_CALL_DEPTH)
        collect_candidates(planner, &(Frame){callee, node, frame}, callee, candidate, depth + 1,
                           candidates);
    candidate.is_in_loop |= node->kind == NODE_FOR || node->kind == NODE_WHILE;
    EACH (const Node, child, node->children)
        collect_candidates(planner, frame, child, candidate, depth, candidates);
}

/* Sets the range to the statements that map a pointer of `pointers`. Returns whether they map it
 * more than once. */
static bool find_range(const GArray *candidates, const GPtrArray *pointers, Placement *placement) {
    int map_count = 0;
    placement->first = G_MAXUINT, placement->last = 0;
    const Directive *previous = NULL;
    guint previous_index = 0;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (!has_item(pointers, candidate->pointer))
            continue;
        placement->first = MIN(placement->first, candidate->statement_index);
        placement->last = MAX(placement->last, candidate->statement_index);
        map_count += candidate->is_in_loop ? 2
                                           : candidate->construct != previous ||
                                                 candidate->statement_index != previous_index;
        previous = candidate->construct, previous_index = candidate->statement_index;
    }
    return map_count > 1;
}

/* Returns the pointers that the range exchanges with `pointer`; or null. */
static GPtrArray *find_exchanged_pointers(const Planner *planner, const Placement *placement,
                                          const HostValue *pointer, GArray *copies) {
    Frame root = {placement->function,
                  .scope_begin = get_child(placement->block, placement->first)->span.begin};
    g_array_set_size(copies, 0);
    for (guint i = placement->first; i <= placement->last; i++)
        if (!collect_pointer_copies(planner->context.points_to, &root,
                                    get_child(placement->block, i), copies))
            return NULL;
    return find_pointer_class(copies, pointer);
}

static void record_result(Planner *planner, const GArray *candidates, const GPtrArray *pointers,
                          Placement *placement) {
    const Preconditions *preconditions = &placement->preconditions;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        const char *key = get_map_key(candidate->construct, candidate->section);
        if (!has_item(pointers, candidate->pointer))
            continue;
        if (preconditions->refusal)
            g_hash_table_insert(
                planner->reasons, (void *)key,
                NEW(KeptMap, candidate->construct, candidate->section, preconditions->reason));
        else
            g_hash_table_add(planner->placed, (void *)key);
        if (!preconditions->refusal && placement->is_repeated)
            g_hash_table_remove(planner->reasons, key);
    }
    if (!preconditions->refusal)
        add(planner->placements, g_memdup2(placement, sizeof *placement));
}

static void place_in_block(Planner *planner, const Node *function, const Node *block) {
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(Candidate));
    g_autoptr(GArray) copies = g_array_new(false, false, sizeof(PointerCopy));
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    EACH (const Node, statement, block->children)
        collect_candidates(planner, &(Frame){function, .scope_begin = statement->span.begin},
                           statement, (Candidate){.statement_index = statement_index}, 0,
                           candidates);
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (g_hash_table_contains(planner->placed,
                                  get_map_key(candidate->construct, candidate->section)) ||
            !g_hash_table_add(tried, (void *)candidate->pointer))
            continue;
        Placement placement = {function, block};
        g_autoptr(GPtrArray) pointers = g_ptr_array_new();
        add(pointers, candidate->pointer);
        Frame root = {function,
                      .scope_begin = get_child(block, candidate->statement_index)->span.begin};
        if (!is_visible_in_root(&root, function, candidate->pointer))
            continue;
        placement.is_repeated = find_range(candidates, pointers, &placement);
        g_autoptr(GPtrArray) exchanged =
            find_exchanged_pointers(planner, &placement, candidate->pointer, copies);
        if (exchanged) {
            EACH (const HostValue, pointer, exchanged)
                g_hash_table_add(tried, (void *)pointer);
            complete_placement(&planner->context, &placement, exchanged, copies);
        } else {
            placement.preconditions = refuse_because(
                REFUSAL_DEPENDENCE, "its pointer changes in %s()", function->symbol->name);
        }
        if (placement.is_repeated ||
            (!placement.preconditions.refusal && placement.is_narrower && !placement.accesses->len))
            record_result(planner, candidates, exchanged ? exchanged : pointers, &placement);
    }
}

static void place_in_statement(Planner *planner, const Node *function, const Node *statement) {
    bool has_construct = get_leaves(statement->directives) || statement->kind == NODE_SWITCH ||
                         statement->kind == NODE_LAMBDA;
    if (has_construct || (statement->kind >= NODE_LITERAL) ||
        !get_host_effects(planner->context.points_to, function, statement)->constructs->len)
        return;
    if (statement->kind == NODE_BLOCK)
        place_in_block(planner, function, statement);
    EACH (const Node, child, statement->children)
        place_in_statement(planner, function, child);
}

/* A caller has more callees than any of its callees. */
static gint compare_by_descending_callee_count(gconstpointer first, gconstpointer second,
                                               gpointer points_to) {
    const Node *a = *(const Node *const *)first, *b = *(const Node *const *)second;
    return (int)get_host_effects(points_to, b, b)->callees->len -
           (int)get_host_effects(points_to, a, a)->callees->len;
}

static int compare_kept_maps(const void *first, const void *second) {
    const KeptMap *a = *(const KeptMap *const *)first, *b = *(const KeptMap *const *)second;
    int order = strcmp(a->construct->file->name, b->construct->file->name);
    order = order ? order : compare_spans(&a->construct->span, &b->construct->span);
    return order ? order : strcmp(a->reason, b->reason);
}

DataPlan plan_data_placement(const Codebase *codebase, const GPtrArray *constructs,
                             int granted_assumptions) {
    g_autoptr(GHashTable) considered = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) placed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) reasons = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    Planner planner = {create_placement_context(codebase, granted_assumptions), considered, placed,
                       reasons, g_ptr_array_new()};
    EACH (const Directive, construct, constructs)
        g_hash_table_add(considered, (void *)construct);
    EACH (const TranslationUnit, unit, codebase->units)
        EACH (const Node, function, unit->functions)
            if (function->symbol && function->symbol->definition == function && function->file &&
                function->file->is_in_project && !(function->flags & NODE_IS_INSTANCE))
                add(functions, function);
    g_ptr_array_sort_with_data(functions, compare_by_descending_callee_count,
                               planner.context.points_to);
    EACH (const Node, function, functions)
        place_in_statement(&planner, function, get_last_child(function));
    DataPlan plan = {planner.placements, g_ptr_array_new()};
    GHashTableIter iterator;
    void *kept;
    for (g_hash_table_iter_init(&iterator, reasons);
         g_hash_table_iter_next(&iterator, NULL, &kept);)
        add(plan.kept_maps, kept);
    g_ptr_array_sort(plan.kept_maps, compare_kept_maps);
    return plan;
}
