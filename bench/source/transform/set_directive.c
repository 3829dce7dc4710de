#include "source/transform/set_directive.h"
#include "source/dataflow/parallelism.h"
#include "source/dependence/effects.h"
#include "source/dependence/host_values.h"
#include "source/transform/directive_merging.h"

#define REFUSE(...) refuse_because(REFUSAL_UNSUPPORTED, __VA_ARGS__)

static bool modifies_firstprivate(const Target *target) {
    EACH (const Symbol, variable, target->private_variables)
        if (find_listing_clause_in(target->chain, CLAUSE_FIRSTPRIVATE, variable))
            return true;
    return false;
}

/* `simd` and `loop` promise more than `parallel for` does. */
static Preconditions check_concurrent_construct(const Target *target, int leaves) {
    if (!(leaves & (LEAF_SIMD | LEAF_LOOP)))
        return (Preconditions){0};
    bool is_suitable = !target->others->len && !modifies_firstprivate(target) &&
                       !find_clause_in(target->chain, CLAUSE_LASTPRIVATE) &&
                       ((!target->effects->unknown &&
                         !uses_stack_objects(target->effects, target->private_variables)) ||
                        get_leaves(target->chain) & leaves & (LEAF_SIMD | LEAF_LOOP));
    /* Both constructs copy an outer index's last value out. */
    EACH (const Loop, loop, target->loops)
        is_suitable &= loop->declares_index || !is_mapped_scalar(target, loop->index);
    EACH (const Access, access, target->effects->accesses) {
        const Symbol *variable = access->location.variable,
                     *base = get_variable(access->location.base);
        bool is_reduced = find_listing_clause_in(target->chain, CLAUSE_REDUCTION, base);
        EACH (const Reduction, reduction, target->found_reductions)
            is_reduced |= reduction->variable == variable;
        /* Clang 19 miscompiles an array reduction under simd. */
        if (is_memory_access(target->effects, access))
            is_suitable &= !is_reduced && !access->atomic;
        else if (access->writes)
            is_suitable &= is_reduced || is_local(target->effects, variable) ||
                           has_item(target->private_variables, variable);
    }
    /* It also miscompiles `teams loop` under a lone `target`. */
    return is_suitable && !(leaves & LEAF_LOOP && keeps_lone_target(target))
               ? target->analysis
               : REFUSE("its body does not suit `%s`",
                        spell_leaves(leaves & (LEAF_SIMD | LEAF_LOOP)));
}

static int get_outer_depth(const Target *target, const Step *step) {
    return !step->directive.inner ? step->directive.collapse_depth
           : target->inners->len  ? MAX(target->collapsed, 1)
                                  : 1;
}

static Preconditions check_inner_directive(const LoopNest *nest) {
    const Target *target = nest->target;
    if (nest->is_reordered && target->inners->len)
        return REFUSE("its inner directives do not suit another order of the loops");
    EACH (const Directive, inner, target->inners)
        if (!declares_parallel(target, inner))
            return REFUSE("the directive at line %d is parallel only on a condition",
                          get_directive_line(inner));
    /* `simd` and `loop` copy the last value of an outer index out, and `for` does not. */
    EACH (const Directive, inner, target->inners) {
        g_autoptr(GPtrArray) variables = list_modified_outer_variables(inner->statement);
        EACH (const Symbol, variable, variables)
            if (is_associated_index(inner, variable) &&
                !is_private_in_every_use(get_last_child(target->nest), variable))
                return REFUSE("%s is the index of the loop at line %d, and is also used outside it",
                              variable->name, get_node_line(inner->statement));
    }
    if (target->inners->len)
        return (Preconditions){0};
    if (target->loops->len < 2 || !get_target_loop(target, 1)->header.end ||
        find_clause_in(target->chain, CLAUSE_LASTPRIVATE) || modifies_firstprivate(target))
        return REFUSE("it has no second loop for an inner directive");
    return check_merge(nest, 2);
}

/* A false `if` on a combined directive leaves one thread of one team on the host. It still does if
 * the new directive has the same levels and the iterations keep their order. */
static void discharge_carried_condition(const LoopNest *nest, const Step *step,
                                        Preconditions *preconditions) {
    const Directive *first = get_first_directive(nest->target), *outer = step->directive.outer;
    const Clause *condition = find_clause(first, CLAUSE_IF);
    if (!preconditions->guards || !condition || condition->has_modifier || nest->is_reordered ||
        step->directive.inner ||
        (first->leaves & outer->leaves & LEAVES_COMBINED) != LEAVES_COMBINED ||
        find_clause(outer, CLAUSE_NUM_TEAMS))
        return;
    GPtrArray *guards = g_ptr_array_new();
    EACH (const Guard, guard, preconditions->guards)
        if (guard->clause != condition)
            add(guards, guard);
    preconditions->guards = guards->len ? guards : NULL;
}

Preconditions validate_set_directive(const LoopNest *nest, const Step *step) {
    const Target *target = nest->target;
    Preconditions result = check_merge(nest, get_outer_depth(target, step));
    require_all(&result, check_concurrent_construct(target, step->directive.outer->leaves));
    require_all(&result,
                step->directive.inner ? check_inner_directive(nest) : check_serialization(target));
    discharge_carried_condition(nest, step, &result);
    return result;
}

static void add_clauses(Directive *directive, const Directive *source, int kinds) {
    EACH (const Clause, clause, source->clauses)
        if (clause->kind & kinds)
            add(directive->clauses, clause);
}

static void set_inner_directives(LoopNest *nest, const Directive *pattern) {
    const Target *target = nest->target;
    EACH (const Directive, old, target->inners) {
        Directive *inner = create_directive(pattern->leaves, old);
        add_clauses(inner, old, ~CLAUSES_TUNING | CLAUSE_COLLAPSE);
        add_clauses(inner, pattern, CLAUSES_TUNING);
        g_ptr_array_extend(inner->macros, old->macros, NULL, NULL);
        replace_directive(nest, old, inner);
    }
    if (target->inners->len)
        return;
    const Node *loop = get_nest_loop(nest, 1);
    Directive *inner = create_directive(pattern->leaves, NULL);
    add_clauses(inner, pattern, CLAUSES_TUNING);
    add_private_clause(nest, inner, loop, 2);
    add_clauses(inner, get_outer_directive(nest), CLAUSE_REDUCTION);
    Node *copy = derive_node(loop);
    add(copy->directives, inner);
    nest->statement = replace_node(nest->statement, loop, copy);
    note_change(nest, text("the loop over %s gets an inner directive", loop->loop->index->name));
}

void apply_set_directive(LoopNest *nest, const Step *step) {
    int depth = get_outer_depth(nest->target, step);
    Directive *outer = merge_chain(nest, step->directive.outer->leaves, depth);
    if (depth > 1) {
        const Clause *old = outer->origin ? find_clause(outer->origin, CLAUSE_COLLAPSE) : NULL;
        Clause *collapse = create_clause(CLAUSE_COLLAPSE, text("collapse(%d)", depth));
        collapse->count = depth;
        add(outer->clauses, old && old->count == depth ? old : collapse);
    }
    add_clauses(outer, step->directive.outer, CLAUSES_TUNING);
    replace_chain(nest, outer);
    if (step->directive.inner)
        set_inner_directives(nest, step->directive.inner);
    else
        serialize_inner_loops(nest);
}
