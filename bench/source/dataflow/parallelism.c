#include "source/dataflow/parallelism.h"
#include "source/dataflow/exposed_uses.h"
#include "source/dependence/aliases.h"
#include "source/dependence/dependence.h"
#include "source/dependence/host_values.h"
#include "source/dependence/integer_updates.h"
#include "source/dependence/updates.h"
#include "source/frontend/variance.h"

GPtrArray *list_modified_outer_variables(const Node *root) {
    const Effects *effects = get_effects(root);
    GPtrArray *variables = g_ptr_array_new();
    EACH_NODE (node, root) {
        const Symbol *variable = get_variable(node);
        if (variable && !is_local(effects, variable) && may_modify_variable(effects, variable))
            add_unique(variables, variable);
    }
    return variables;
}

/* Returns the directive that distributes the loop at `level`; or null. */
static const Directive *find_loop_directive(const Target *target, int level) {
    if (level < target->collapsed)
        return target->chain->pdata[target->chain->len - 1];
    EACH (const Directive, inner, target->inners)
        for (int first = 0; first <= level && first < (int)target->loops->len; first++)
            if (inner->statement == get_target_loop(target, first)->statement &&
                level < first + get_collapse_depth(inner))
                return inner;
    return NULL;
}

/* Returns whether a count is certainly above 1. It may name a const variable of the function. */
static bool exceeds_one(const Target *target, const Clause *clause) {
    bool is_constant_above_one = false;
    EACH_NODE (node, target->function)
        if (node->kind == NODE_VARIABLE && node->symbol->name == clause->argument) {
            if (!(node->symbol->flags & SYMBOL_HAS_VALUE) || node->symbol->value < 2)
                return false;
            is_constant_above_one = true;
        }
    return clause->count > 1 || is_constant_above_one;
}

/* Returns the clauses of `kinds` that can reduce a level of parallelism to one thread or team. On
 * the host, a league has one team by default. */
static GPtrArray *list_limiting_clauses(const Target *target, const Directive *directive,
                                        int kinds) {
    GPtrArray *clauses = g_ptr_array_new();
    g_autoptr(GPtrArray) directives = copy_array(target->chain);
    add_unique(directives, directive);
    EACH (const Directive, owner, directives)
        EACH (const Clause, clause, owner->clauses)
            if (clause->kind & kinds &&
                (clause->kind == CLAUSE_IF
                     ? clause->leaves & (kinds & CLAUSE_NUM_TEAMS ? LEAF_TARGET : LEAF_PARALLEL)
                     : !exceeds_one(target, clause)))
                add(clauses, clause);
    return clauses;
}

/* A directive declares its iterations independent only while some level has several threads or
 * teams. Returns nothing if that always holds, a guard if the host can test it, or a refusal. */
static Preconditions check_declaration(const Target *target, const Directive *directive) {
    Preconditions result = refuse_because(REFUSAL_DEPENDENCE, "no directive declares it parallel");
    if (!directive)
        return result;
    int leaves = has_item(target->chain, directive) ? get_leaves(target->chain) : directive->leaves;
    if (leaves & LEAF_LOOP)
        return (Preconditions){0};
    for (int is_threads = 0; is_threads < 2; is_threads++) {
        int required = is_threads ? LEAF_PARALLEL | LEAF_FOR : LEAF_DISTRIBUTE;
        if ((leaves & required) != required)
            continue;
        g_autoptr(GPtrArray) limits =
            list_limiting_clauses(target, directive,
                                  is_threads ? CLAUSE_IF | CLAUSE_NUM_THREADS | CLAUSE_THREAD_LIMIT
                                             : CLAUSE_IF | CLAUSE_NUM_TEAMS);
        Preconditions guards = {0};
        bool is_testable = true;
        /* The host evaluates the clauses of the target directive itself. */
        EACH (const Clause, clause, limits) {
            is_testable &= clause->is_pure &&
                           has_item(get_first_directive(target)->clauses, clause) &&
                           (clause->kind == CLAUSE_IF || clause->count != 1);
            require_guard(
                &guards, (Guard){GUARD_EXPRESSION,
                                 .expression = text(clause->kind == CLAUSE_IF ? "(%s)" : "(%s) > 1",
                                                    clause->argument),
                                 .clause = clause});
        }
        if (!limits->len)
            return guards;
        result = is_testable ? guards : result;
    }
    return result;
}

bool declares_parallel(const Target *target, const Directive *directive) {
    Preconditions declaration = check_declaration(target, directive);
    return !declaration.refusal && !declaration.guards;
}

bool is_associated_index(const Directive *directive, const Symbol *variable) {
    const Node *statement =
        directive->leaves & (LEAVES_WORKSHARING | LEAF_SIMD) ? directive->statement : NULL;
    for (int level = 0; statement && level < get_collapse_depth(directive); level++) {
        while (statement->kind == NODE_BLOCK && statement->children->len == 1)
            statement = get_child(statement, 0);
        if (statement->kind != NODE_FOR)
            return false;
        const Node *initialization = get_child(statement, 0);
        if (is_plain_assignment(initialization) &&
            get_variable(get_child(initialization, 0)) == variable)
            return true;
        statement = get_last_child(statement);
    }
    return false;
}

static bool privatizes_variable(const Directive *directive, const Symbol *variable) {
    return find_listing_clause(directive, CLAUSE_PRIVATE, variable) ||
           is_associated_index(directive, variable);
}

bool is_private_in_every_use(const Node *node, const Symbol *variable) {
    EACH (const Directive, directive, node->directives)
        if (privatizes_variable(directive, variable))
            return true;
    EACH (const Node, child, node->children)
        if (!is_private_in_every_use(child, variable))
            return false;
    return node->symbol != variable || node->kind == NODE_VARIABLE;
}

bool has_plain_access(const Target *target, const Symbol *variable, bool is_write) {
    EACH (const Access, access, target->effects->accesses)
        if (access->location.variable == variable && !access->atomic &&
            (is_write ? access->writes : access->reads))
            return true;
    return false;
}

static const Node *get_level_body(const Target *target, int level) {
    return get_last_child(
        level < (int)target->loops->len ? get_target_loop(target, level)->statement : target->nest);
}

static bool is_overwritten_first(const Target *target, const Symbol *variable, int level) {
    return is_scalar_type(variable->type) && !has_escaped(target->effects, variable) &&
           !has_exposed_use(get_level_body(target, level), variable);
}

static bool is_always_assigned(const Target *target, const Symbol *variable) {
    EACH (const Access, access, target->effects->accesses)
        if (access->location.variable == variable && access->writes && !access->atomic &&
            !access->is_conditional)
            return true;
    return false;
}

/* Decides the role of a variable from outside the nest that the nest modifies. */
static void classify_variable(Target *target, const Symbol *variable, bool is_declared_parallel) {
    const Clause *listing =
        find_listing_clause_in(target->chain, CLAUSES_PRIVATIZING | CLAUSE_REDUCTION, variable);
    bool is_index = target->loops->len && get_target_loop(target, 0)->index == variable;
    bool is_live_out = !is_scalar_type(variable->type) || is_mapped_scalar(target, variable);
    /* On a lone `target`, `private` gives one copy to the whole region. */
    bool is_region_private = listing && !(listing->leaves & ~LEAF_TARGET);
    if (listing && listing->kind & (CLAUSE_REDUCTION | CLAUSE_LASTPRIVATE))
        return;
    if (listing && listing->kind == CLAUSE_FIRSTPRIVATE && !is_region_private && !is_index) {
        if (!is_overwritten_first(target, variable, 0) &&
            (target->effects->unknown ||
             g_hash_table_contains(target->effects->assigned, variable)))
            require_all(
                &target->base,
                refuse_because(
                    REFUSAL_DEPENDENCE,
                    "each thread may carry its firstprivate %s from one iteration to the next",
                    variable->name));
        add(target->private_variables, variable);
    } else if (is_region_private
                   ? is_index ||
                         is_associated_index(target->chain->pdata[target->chain->len - 1],
                                             variable) ||
                         is_private_in_every_use(target->nest, variable)
                   : is_private_in_every_use(target->statement, variable)) {
        add(target->private_variables, variable);
    } else if (!is_declared_parallel) {
        if (!is_live_out && (is_index || is_overwritten_first(target, variable, 0)))
            add(target->private_variables, variable);
    } else if (is_scalar_type(variable->type) && has_plain_access(target, variable, false) &&
               has_plain_access(target, variable, true)) {
        require_all(
            &target->base,
            is_always_assigned(target, variable)
                ? refuse_because(
                      REFUSAL_RACE,
                      "it races: every thread shares %s, which the loop reads and writes",
                      variable->name)
                : refuse_because(REFUSAL_DEPENDENCE,
                                 "every thread shares %s, which the loop reads and may write",
                                 variable->name));
    }
}

/* Returns whether the variable is a reduction over the loop at `level`, declared or not. */
static bool accept_reduction(Target *target, const Symbol *variable, int level,
                             Preconditions *result) {
    const Clause *clause = find_listing_clause_in(target->chain, CLAUSE_REDUCTION, variable);
    Operator operation = match_reduction(get_level_body(target, level), variable);
    if (clause || !operation)
        return operation && operation == clause->reduction;
    const Clause *map = find_listing_clause(get_first_directive(target), CLAUSE_MAP, variable);
    if (!map || !map->copies_to_device || target->collapsed || is_logical_operator(operation) ||
        has_escaped(target->effects, variable) || !has_plain_access(target, variable, true) ||
        get_leaves(target->others) & LEAF_ATOMIC)
        return false;
    if (variable->type.category == TYPE_REAL && !target->file->unit->allows_reassociation &&
        !find_listing_clause_in(target->inners, CLAUSE_REDUCTION, variable))
        require_assumption(result, ASSUME_REASSOCIATION,
                           text("the updates of %s may be reordered", variable->name));
    if (variable->type.category == TYPE_INTEGER &&
        !require_integer_updates(target, target->nest, create_name(variable), result))
        return false;
    if (!level)
        add(target->found_reductions, NEW(Reduction, variable, operation));
    return true;
}

Preconditions prove_parallel(Target *target, int level) {
    const Loop *loop = get_target_loop(target, level);
    Preconditions result = target->analysis;
    g_autoptr(GPtrArray) ignored = g_ptr_array_new();
    g_autoptr(GPtrArray) variables = list_modified_outer_variables(loop->statement);
    bool may_wrap = loop->index->type.size < (int)sizeof(int) && loop->step_value != 1;
    if (loop->index->type.category != TYPE_INTEGER || loop->limit->type.category != TYPE_INTEGER ||
        may_wrap || !is_invariant(target->effects, loop->limit) ||
        (loop->step && !is_invariant(target->effects, loop->step)))
        return refuse_because(
            REFUSAL_UNSUPPORTED,
            "the trip count of the loop over %s is not known when the loop starts",
            loop->index->name);
    if (may_overwrite_start(target, target->effects, loop->statement))
        return refuse_because(REFUSAL_DEPENDENCE, "the loop over %s may change its own start value",
                              loop->index->name);
    if (loop->step) {
        if (!is_guard_operand(target, loop->step))
            return refuse_because(
                REFUSAL_UNSUPPORTED,
                "the host cannot test that the step of the loop over %s is positive",
                loop->index->name);
        require_guard(&result, (Guard){GUARD_POSITIVE_STEP, .loop = loop});
    }
    EACH (const Symbol, variable, variables) {
        bool is_private = has_item(target->private_variables, variable);
        bool is_independent =
            is_private ? variable == loop->index ||
                             is_private_in_every_use(get_level_body(target, level), variable) ||
                             is_overwritten_first(target, variable, level)
                       : accept_reduction(target, variable, level, &result);
        if (is_independent)
            add(ignored, variable);
        else if (is_private ||
                 find_listing_clause_in(target->chain, CLAUSE_REDUCTION | CLAUSE_LASTPRIVATE,
                                        variable) ||
                 (is_scalar_type(variable->type) && has_plain_access(target, variable, true)))
            return refuse_because(REFUSAL_DEPENDENCE, "the loop over %s carries a dependence on %s",
                                  loop->index->name, variable->name);
    }
    require_all(&result, check_independence(target, target->effects, loop->statement, ignored));
    return result;
}

/* An inner directive's reduction makes its loop parallel only for a variable that the chain reduces
 * in the same way. */
static bool has_own_reduction(const Target *target, const Directive *directive) {
    EACH (const Clause, clause, directive->clauses)
        EACH (const ListItem, item, clause->items) {
            const Clause *outer =
                find_listing_clause_in(target->chain, CLAUSE_REDUCTION, item->symbol);
            if (clause->kind == CLAUSE_REDUCTION && item->symbol &&
                (!outer || outer->reduction != clause->reduction))
                return true;
        }
    return false;
}

static void check_for_race(Target *target, int level) {
    g_autoptr(GPtrArray) ignored = list_modified_outer_variables(target->nest);
    for (guint i = ignored->len; i-- > 0;)
        if (!has_item(target->private_variables, ignored->pdata[i]) &&
            !find_listing_clause_in(target->chain, CLAUSE_REDUCTION | CLAUSE_LASTPRIVATE,
                                    ignored->pdata[i]))
            g_ptr_array_remove_index(ignored, i);
    const char *conflict = find_certain_conflict(
        target, target->effects, get_target_loop(target, level)->statement, ignored);
    if (conflict)
        require_all(&target->base, refuse_because(REFUSAL_RACE, "it races: %s", conflict));
}

static Preconditions check_level(Target *target, int level) {
    const Directive *directive = find_loop_directive(target, level);
    Preconditions declaration = check_declaration(
        target, directive && !has_own_reduction(target, directive) ? directive : NULL);
    bool is_canonical = level < (int)target->loops->len;
    if (!declaration.refusal && !declaration.guards) {
        target->declared += target->declared == level;
        if (is_canonical)
            check_for_race(target, level);
        return declaration;
    }
    Preconditions proof =
        is_canonical
            ? prove_parallel(target, level)
            : refuse_because(REFUSAL_UNSUPPORTED, "its loop is not in OpenMP's canonical form");
    bool is_unconditional = !proof.refusal && !proof.assumptions && !proof.guards;
    return is_unconditional || declaration.refusal ? proof : declaration;
}

/* A macro between two loops can expand to a statement in another build. */
static Preconditions pin_nesting(const Target *target, int level) {
    Preconditions result = {0};
    if (!level || level >= (int)target->loops->len)
        return result;
    const Loop *outer = get_target_loop(target, level - 1);
    Span inner = get_target_loop(target, level)->statement->span;
    require_all(&result, pin_text(target, target->file,
                                  (Span){outer->header.end ? outer->header.end
                                                           : outer->statement->span.begin,
                                         inner.begin}));
    require_all(&result,
                pin_text(target, target->file, (Span){inner.end, outer->statement->span.end}));
    return result;
}

void analyze_parallelism(Target *target) {
    bool is_declared = declares_parallel(target, find_loop_directive(target, 0));
    g_autoptr(GPtrArray) variables = list_modified_outer_variables(target->nest);
    EACH (const Symbol, variable, variables)
        classify_variable(target, variable, is_declared);
    Preconditions cumulative = {0};
    int level_count = MAX(MAX((int)target->loops->len, target->collapsed), 1);
    for (int level = 0; level < level_count && !target->base.refusal; level++) {
        require_all(&cumulative, pin_nesting(target, level));
        bool is_parallel = require_all(&cumulative, check_level(target, level));
        target->parallel[level] = cumulative;
        if (!is_parallel)
            break;
        target->parallel_depth++;
    }
    if (!target->parallel_depth)
        require_all(&target->base, target->parallel[0]);
}
