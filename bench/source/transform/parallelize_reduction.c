#include "source/transform/parallelize_reduction.h"
#include "base/format.h"
#include "source/dataflow/parallelism.h"
#include "source/dependence/aliases.h"
#include "source/dependence/dependence.h"
#include "source/dependence/host_values.h"
#include "source/dependence/integer_updates.h"
#include "source/dependence/ranges.h"
#include "source/dependence/strides.h"
#include "source/dependence/updates.h"
#include "source/frontend/type_names.h"
#include "source/transform/ordered_sums.h"
#include "source/transform/phases.h"

typedef struct {
    LoopNest nest;
    const Effects *effects;
    Preconditions preconditions;
    GPtrArray *index_names; /* of the shared loops */
    int adjacency;          /* along those loops, relative to the innermost mapped loop */
    bool keeps_order;
} Sharing;

static bool has_identity(Operator operation) {
    return operation == OPERATOR_ADD || operation == OPERATOR_MULTIPLY ||
           operation == OPERATOR_BIT_XOR;
}

/* Unlike fmax and fmin, a comparison of reals makes the result depend on the order if the values
 * include NaN or zeros of both signs. */
static bool selects_by_comparison(const Node *statement, const Symbol *variable) {
    EACH_NODE (node, statement)
        if ((node->kind == NODE_IF || node->kind == NODE_CONDITIONAL) &&
            mentions_symbol(get_child(node, 0), variable))
            return variable->type.category == TYPE_REAL;
    return false;
}

/* A clause of a nested simd construct would keep the name that the partial result replaces. */
static bool is_listed_by_nested_construct(const Target *target, const Node *statement,
                                          const Symbol *variable) {
    EACH_NODE (node, get_last_child(statement))
        EACH (const Directive, directive, node->directives)
            if (has_item(target->others, directive) &&
                has_item(directive->identifiers, variable->name))
                return true;
    return false;
}

/* An index of a nested loop, or a variable that a clause privatizes, has a copy in each thread. */
static bool is_thread_private(const Target *target, const Symbol *variable) {
    return has_item(target->private_variables, variable) &&
           (is_only_an_index(target->nest, variable) ||
            is_private_in_every_use(get_last_child(target->nest), variable));
}

static bool has_shareable_header(const Target *target, const Node *statement) {
    enum { MAX_STEP = 1 << 16 }; /* times 1024 parts, it fits between 2e9 and INT_MAX */
    const Loop *loop = statement->loop;
    if (!loop || !loop->header.end || loop->step || loop->step_value > MAX_STEP ||
        loop->is_descending || !loop->start->is_exact || !loop->limit->is_exact)
        return false;
    return loop->index->type.size >= (int)sizeof(int) &&
           loop->start->type.category == TYPE_INTEGER && spell_variable_type(target, loop->index) &&
           is_pure(loop->start) && is_invariant(get_effects(statement), loop->limit) &&
           !count_short_trips(target, loop, NULL);
}

/* A directive makes its loop parallel only together with each item of its reduction clauses. */
static bool covers_reduction_clauses(const GPtrArray *reductions, const GPtrArray *directives) {
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    EACH (const Reduction, reduction, reductions)
        add(variables, reduction->variable);
    EACH (const Directive, directive, directives)
        EACH (const Clause, clause, directive->clauses)
            EACH (const ListItem, item, clause->items)
                if (clause->kind == CLAUSE_REDUCTION && !has_item(variables, item->symbol))
                    return false;
    return true;
}

/* Returns the loop's reductions, if its iterations are independent apart from them; else null. Sets
 * `is_ordered` if they are to keep their order. */
static GPtrArray *find_reductions(Sharing *sharing, const Node *statement, bool *is_ordered) {
    const Target *target = sharing->nest.target;
    const GPtrArray *directives = statement->loop->statement->directives;
    bool is_declared = false;
    EACH (const Directive, directive, directives)
        is_declared |= has_item(target->inners, directive) && declares_parallel(target, directive);
    Preconditions required = {0};
    GPtrArray *reductions = g_ptr_array_new();
    g_autoptr(GPtrArray) variables = list_modified_outer_variables(statement);
    g_autoptr(GPtrArray) ignored = g_ptr_array_new();
    EACH (const Symbol, variable, variables) {
        bool is_own =
            is_local(sharing->effects, variable) || has_item(target->private_variables, variable);
        const Clause *clause = find_listing_clause_in(directives, CLAUSE_REDUCTION, variable);
        Operator operation = clause ? clause->reduction : match_reduction(statement, variable);
        if (!is_own)
            continue;
        add(ignored, variable);
        if (is_thread_private(target, variable) &&
            (is_only_an_index(statement, variable) ||
             is_private_in_every_use(statement->loop->statement, variable)))
            continue;
        if (!operation || (!clause && is_logical_operator(operation)) ||
            !is_arithmetic(create_name(variable)) || has_escaped(sharing->effects, variable) ||
            !spell_variable_type(target, variable) ||
            is_listed_by_nested_construct(target, statement, variable))
            return NULL;
        bool is_exact =
            clause || (!has_identity(operation) && !selects_by_comparison(statement, variable)) ||
            (variable->type.category == TYPE_INTEGER &&
             require_integer_updates(target, statement, create_name(variable), &required));
        bool changes_rounding = !is_exact && !target->file->unit->allows_reassociation;
        *is_ordered |= changes_rounding && sharing->keeps_order;
        if (changes_rounding && !sharing->keeps_order)
            require_assumption(
                &required, ASSUME_REASSOCIATION,
                text("the %s %s may be reordered",
                     has_identity(operation) ? "sum in" : "updates of",
                     variable->type_source ? quote_node(variable->type_source) : variable->name));
        add(reductions, NEW(Reduction, variable, operation));
    }
    if (!covers_reduction_clauses(reductions, directives) ||
        may_overwrite_start(target, sharing->effects, statement) ||
        (*is_ordered && !require_all(&required, check_ordered_sums(target, statement, reductions))))
        return NULL;
    /* A 32-bit index must not overflow when a thread adds its stride. Where no guard can test that,
     * codegen counts in 64 bits. */
    const Loop *loop = statement->loop;
    if (loop->index->type.size == (int)sizeof(int) && is_guard_operand(target, loop->limit))
        require_guard(&required, (Guard){GUARD_LIMIT_AT_MOST, .loop = loop, .maximum = 2000000000});
    Preconditions proof = is_declared
                              ? (Preconditions){0}
                              : check_independence(target, sharing->effects, statement, ignored);
    if (proof.refusal || get_assumption_kinds(&proof) & ASSUME_INDEPENDENCE)
        return NULL;
    require_all(&required, proof);
    require_all(&sharing->preconditions, required);
    return reductions;
}

/* Returns the shared loop, and appends the combination of each of its reductions. */
static const Node *share_loop(Sharing *sharing, const Node *statement, const GPtrArray *reductions,
                              GPtrArray *combinations) {
    Node *loop = derive_node(statement), *shared = CREATE_NODE(NODE_SHARED_LOOP, loop);
    g_autoptr(GHashTable) substitutions = g_hash_table_new(NULL, NULL);
    g_ptr_array_set_size(loop->directives, 0);
    EACH (const Reduction, reduction, reductions) {
        const Node *variable = create_name(reduction->variable);
        Node *partial = CREATE_NODE(NODE_PARTIAL, variable);
        partial->symbol = create_temporary(&sharing->nest, variable, "part");
        partial->name = reserve_name(&sharing->nest, text("%s_parts", reduction->variable->name));
        partial->operation = reduction->operation;
        sharing->nest.reordered_types |= get_reordered_types(variable->type);
        Node *combination = derive_node(partial);
        combination->symbol = NULL;
        add(combinations, combination);
        /* Without an identity, each part starts from the variable, which counting again cannot
         * change. */
        g_ptr_array_set_size(partial->children, !has_identity(reduction->operation));
        add(shared->children, partial);
        EACH_NODE (node, statement)
            if (get_variable(node) == reduction->variable)
                g_hash_table_insert(substitutions, (void *)node, create_name(partial->symbol));
    }
    return replace_nodes(shared, substitutions);
}

static void record_shared_loop(Sharing *sharing, const Node *statement) {
    const Loop *mapped = sharing->nest.launch.loops->pdata[sharing->nest.launch.loops->len - 1];
    sharing->adjacency += score_adjacency(sharing->effects, statement, statement->loop) -
                          score_adjacency(sharing->effects, statement, mapped);
    add_unique(sharing->index_names, statement->loop->index->name);
}

/* Statements that the shared loop does not depend on can run after it, which saves a barrier. */
static bool can_follow(const Sharing *sharing, const Node *phase, const Node *shared) {
    const Effects *effects = get_effects(phase), *loop = get_effects(shared);
    bool loop_stores = false;
    EACH (const Access, access, loop->accesses)
        loop_stores |= access->writes && !is_local(sharing->effects, access->location.variable) &&
                       !(access->location.variable && access->location.variable->type_source);
    EACH (const Access, access, effects->accesses) {
        const Symbol *variable = access->location.variable;
        bool is_own = is_local(sharing->effects, variable) ||
                      has_item(sharing->nest.target->private_variables, variable);
        if (has_escaped(sharing->effects, variable) && (access->writes || loop_stores))
            return false;
        if (access->writes ? !is_own || mentions_symbol(shared, variable)
                           : !is_own && loop_stores && is_memory_access(sharing->effects, access))
            return false;
    }
    EACH_NODE (node, phase)
        if (node->kind == NODE_PARTIAL ||
            (node->kind == NODE_VARIABLE && mentions_symbol(shared, node->symbol)))
            return false;
    return true;
}

static const Node *share_body(Sharing *sharing) {
    const Target *target = sharing->nest.target;
    g_autoptr(GPtrArray) statements = list_statements(get_launch_body(&sharing->nest));
    g_autoptr(GPtrArray) derived = g_ptr_array_new();
    g_autoptr(GPtrArray) outer_variables = g_ptr_array_new();
    EACH (const Loop, loop, sharing->nest.launch.loops)
        add(derived, loop->index);
    EACH (const Symbol, variable, target->private_variables)
        if (!is_thread_private(target, variable))
            add(outer_variables, variable);
    Node *block = CREATE_NODE(NODE_BLOCK, NULL), *open = CREATE_NODE(NODE_ELEMENT_LOOP, NULL);
    EACH (const Node, statement, statements) {
        bool is_ordered = false;
        g_autoptr(GPtrArray) reductions = has_shareable_header(target, statement)
                                              ? find_reductions(sharing, statement, &is_ordered)
                                              : NULL;
        if (reductions) {
            g_autoptr(GPtrArray) combinations = g_ptr_array_new();
            const Node *shared = is_ordered
                                     ? buffer_ordered_sums(&sharing->nest, statement, reductions)
                                     : share_loop(sharing, statement, reductions, combinations);
            record_shared_loop(sharing, statement);
            if (is_ordered || !can_follow(sharing, open, shared))
                add(block->children, open), open = CREATE_NODE(NODE_ELEMENT_LOOP, NULL);
            add(block->children, shared);
            open = derive_node(open); /* its effects have been cached */
            g_ptr_array_extend(open->children, combinations, NULL, NULL);
        } else if (accept_formula(sharing->effects, statement, derived)) {
            Node *formula = derive_node(statement);
            formula->is_formula = true;
            add(block->children, formula);
        } else {
            add(open->children, statement);
        }
    }
    add(block->children, open);
    return sharing->index_names->len ? expand_variables(&sharing->nest, block, outer_variables)
                                     : NULL;
}

/* The result has no parts if no loop can be shared. */
static Sharing run_sharing(const LoopNest *nest, const Step *step) {
    enum { DEFAULT_TEAM_SIZE = 256, MAX_TEAM_SIZE = 1024 };
    Sharing sharing = {*nest, get_effects(get_nest_loop(nest, 0)), .index_names = g_ptr_array_new(),
                       .keeps_order = step->reduction.keeps_order};
    const Node *body = share_body(&sharing);
    Launch *launch = &sharing.nest.launch;
    int part_count = step->reduction.part_count;
    launch->is_along_inner = sharing.adjacency >= 0;
    /* Across the iterations, a warp should have a whole cache line to itself. */
    if (launch->team_size < 0)
        launch->team_size = launch->is_along_inner
                                ? MAX(DEFAULT_TEAM_SIZE, part_count)
                                : CLAMP(WARP_SIZE * part_count, DEFAULT_TEAM_SIZE, MAX_TEAM_SIZE);
    if (!body || launch->team_size < part_count || launch->team_size % part_count)
        return sharing;
    set_launch_body(&sharing.nest, body);
    launch->part_count = part_count;
    launch->rows = (ThreadAxis){launch->loops->pdata[launch->loops->len - 1],
                                launch->team_size / part_count, 1};
    if (sharing.keeps_order && !(launch->buffers && lay_out_term_buffers(&sharing.nest)))
        launch->part_count = 0;
    note_change(&sharing.nest,
                text("a team takes %s of %s, and %d of its threads share each loop over %s",
                     format_plural(launch->rows.iteration_count, "value"),
                     launch->rows.loop->index->name, part_count,
                     join(sharing.index_names, " or ")));
    if (sharing.keeps_order)
        note_change(&sharing.nest, "one thread adds each sum's terms, in their order");
    return sharing;
}

Preconditions validate_parallelize_reduction(const LoopNest *nest, const Step *step) {
    Preconditions result = check_phases(nest->target, get_launch_body(nest));
    if (find_clause(get_outer_directive(nest), CLAUSE_REDUCTION))
        return refuse_because(REFUSAL_UNSUPPORTED,
                              "shared loops do not suit a region that has a reduction");
    Sharing sharing = result.refusal ? (Sharing){0} : run_sharing(nest, step);
    require_all(&result, sharing.nest.launch.part_count
                             ? sharing.preconditions
                             : refuse_because(REFUSAL_UNPROFITABLE, "no inner loop can be shared"));
    return result;
}

void apply_parallelize_reduction(LoopNest *nest, const Step *step) {
    *nest = run_sharing(nest, step).nest;
}
