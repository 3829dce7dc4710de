#include "source/transform/placement_builds.h"
#include "source/dataflow/array_liveness.h"
#include "source/frontend/variance.h"

/* Returns the part of the root function that can affect the range's pointers. */
static Span find_preceding_span(const PlacementCheck *check) {
    Span span = check->root.function->span;
    EACH (const Origin, origin, check->uses.origins)
        if (origin->kind != ORIGIN_HEAP || origin->call ||
            !contains_node(check->root.function, origin->site))
            return span;
    if (may_have_escaped(check->context->points_to, check->uses.origins) &&
        check->effects->callees->len)
        return span;
    EACH (const Node, statement, get_last_child(check->root.function)->children)
        if (statement->span.begin < check->range->span.end)
            span.end = statement->span.end;
    return span;
}

/* Returns the nodes of `function` by which a macro names a pointer or an aggregate. It is cached.
 */
static const GPtrArray *list_macro_operands(const Node *function) {
    static GHashTable *cache;
    cache = cache ? cache : g_hash_table_new(NULL, NULL);
    if (g_hash_table_contains(cache, function))
        return g_hash_table_lookup(cache, function);
    GPtrArray *operands = g_ptr_array_new();
    EACH_NODE (node, function)
        if (get_variable(node) && !is_arithmetic(node) && node->file == function->file &&
            (node->flags & NODE_BEGINS_IN_MACRO ||
             file_find_enclosing_expansion(node->file, node->span.begin).end))
            add(operands, node);
    g_hash_table_insert(cache, (void *)function, operands);
    return operands;
}

/* In another build, this code may map the array, or make another pointer lead to it. */
static Preconditions pin_pointer_flows(const Target *position, const Node *function, Span span) {
    Preconditions result = pin_conditionals(position, function->file, span);
    EACH (const Node, node, list_macro_operands(function)) {
        Span expansion = file_find_enclosing_expansion(node->file, node->span.begin);
        if (span_contains(span, node->span))
            require_all(&result,
                        pin_text(position, node->file, expansion.end ? expansion : node->span));
    }
    return result;
}

Preconditions check_other_builds(const PlacementCheck *check) {
    const Node *function = check->root.function;
    Target position = {function->file, .span = check->range->span, .function = function};
    Preconditions result = pin_text(&position, function->file, check->range->span);
    EACH (const Node, callee, check->effects->callees)
        require_all(&result, pin_text(&position, callee->file, callee->span));
    g_autoptr(GPtrArray) others = list_callers(&check->context->callers, function);
    add(others, function);
    EACH (const Node, other, check->functions)
        add_unique(others, other);
    EACH (const Node, other, others)
        if (other->file)
            require_all(&result, pin_pointer_flows(&position, other,
                                                   other == function ? find_preceding_span(check)
                                                                     : other->span));
    EACH (const HostAccess, access, check->uses.accesses)
        if (!access->position.function->file->is_in_project ||
            access->position.function->flags & NODE_IS_INSTANCE ||
            (result.pins && access->position.function->file->unit != function->file->unit))
            return REFUSE("the host accesses it at %s, where no update can be put",
                          locate_node(access->position.statement));
    return result;
}

static guint count_distinct_pins(const Preconditions *preconditions) {
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    for (guint i = 0; preconditions->pins && i < preconditions->pins->len; i++) {
        const Conditional *pin = preconditions->pins->pdata[i];
        const char *test = text("%d", pin->active_branch);
        EACH (const char, condition, pin->conditions)
            test = text("%s\n%s", test, condition ? condition : "");
        add_unique(tests, test);
    }
    return tests->len;
}

void narrow_map_types(PlacementCheck *check) {
    Placement *placement = check->placement;
    const Node *function = placement->function;
    Target position = {function->file, .span = check->range->span, .function = function};
    Preconditions pinned = placement->preconditions;
    bool is_invariant = require_all(&pinned, pin_text(&position, function->file, function->span));
    EACH (const Node, callee,
          get_host_effects(check->context->points_to, function, function)->callees)
        is_invariant &= require_all(&pinned, pin_text(&position, callee->file, callee->span));
    is_invariant &= count_distinct_pins(&pinned) == count_distinct_pins(&placement->preconditions);
    ArrayLiveness liveness = is_invariant ? find_array_liveness(check->context->points_to,
                                                                check->uses.origins, placement)
                                          : (ArrayLiveness){true, true};
    const DeviceUse *first = check->uses.uses->pdata[0];
    /* The range's own statements may define it before the anchor maps it. */
    liveness.is_defined_before |= first->position.statement != placement->anchor.statement;
    EACH (const HostAccess, access, placement->accesses)
        liveness.is_defined_before |= access->writes;
    /* A construct in a `return` runs after the `exit data`. */
    EACH (const HostStatement, jump, placement->exits)
        liveness.is_live_after |=
            get_host_effects(check->context->points_to, function, jump->statement)
                ->constructs->len > 0;
    placement->needs_input &= liveness.is_defined_before;
    placement->needs_output = placement->is_written && liveness.is_live_after;
    placement->is_narrower = first->needs_input > placement->needs_input ||
                             first->copies_to_host > placement->needs_output;
}
