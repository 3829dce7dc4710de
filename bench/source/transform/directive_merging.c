#include "source/transform/directive_merging.h"
#include "source/dataflow/parallelism.h"
#include "source/dependence/effects.h"
#include "source/dependence/host_values.h"

#define REFUSE(...) refuse_because(REFUSAL_UNSUPPORTED, __VA_ARGS__)

bool keeps_lone_target(const Target *target) {
    return get_first_directive(target)->leaves == LEAF_TARGET &&
           (target->chain->len > 1 || target->statement != target->nest);
}

/* On a directive that includes `target`, these clauses would also change how a variable is mapped.
 */
static Preconditions check_moved_clause(const Target *target, const Clause *clause) {
    const Directive *first = get_first_directive(target);
    EACH (const ListItem, item, clause->items) {
        bool is_mapped = find_listing_clause(
            first, CLAUSE_MAP | CLAUSE_IS_DEVICE_PTR | CLAUSE_HAS_DEVICE_ADDR, item->symbol);
        const Clause *same =
            find_listing_clause(first, CLAUSES_PRIVATIZING | CLAUSE_REDUCTION, item->symbol);
        bool is_safe = same ? equal(same->text, clause->text)
                       : clause->kind & (CLAUSE_REDUCTION | CLAUSE_LASTPRIVATE) ? is_mapped
                       : clause->kind == CLAUSE_FIRSTPRIVATE
                           ? !is_mapped && item->symbol &&
                                 is_arithmetic(create_name(item->symbol)) &&
                                 !(item->symbol->flags & SYMBOL_IS_STATIC)
                           : !is_mapped;
        if (item->symbol && !is_safe)
            return REFUSE("`%s` would change how %s is mapped if it joined the target directive",
                          clause->text, item->name);
    }
    return (Preconditions){0};
}

Preconditions check_merge(const LoopNest *nest, int depth) {
    const Target *target = nest->target;
    const Directive *first = get_first_directive(target);
    bool is_lone = keeps_lone_target(target);
    if (depth > target->parallel_depth)
        return target->parallel_depth < MAX((int)target->loops->len, 1)
                   ? target->parallel[target->parallel_depth]
                   : REFUSE("it has fewer than %d perfectly nested loops", depth);
    Preconditions result = target->parallel[depth - 1];
    if (depth != target->collapsed && (int)target->loops->len < target->collapsed)
        return REFUSE("its collapsed loops do not form a rectangular nest");
    if (depth != target->collapsed && find_clause_in(target->chain, CLAUSE_LASTPRIVATE))
        return refuse_because(REFUSAL_DEPENDENCE,
                              "it has `lastprivate`, which depends on the order of its iterations");
    EACH (const Directive, directive, target->chain)
        EACH (const Clause, clause, directive->clauses) {
            if (directive != first && !is_lone &&
                clause->kind & (CLAUSES_PRIVATIZING | CLAUSE_REDUCTION))
                require_all(&result, check_moved_clause(target, clause));
            if (clause->kind == CLAUSE_IF && !(clause->leaves & LEAF_TARGET) && !clause->is_pure)
                require_all(&result,
                            REFUSE("the condition of `%s` may have side effects", clause->text));
        }
    EACH (const Loop, loop, target->loops)
        if (get_leaves(target->chain) & (LEAF_SIMD | LEAF_LOOP) && !loop->declares_index &&
            is_mapped_scalar(target, loop->index) &&
            !find_listing_clause_in(target->chain, CLAUSE_LASTPRIVATE, loop->index))
            require_all(&result, REFUSE("its directive copies the last value of %s to the host",
                                        loop->index->name));
    EACH (const Symbol, variable, target->private_variables)
        if (!is_lone &&
            find_listing_clause(first, CLAUSE_MAP | CLAUSE_IS_DEVICE_PTR | CLAUSE_HAS_DEVICE_ADDR,
                                variable))
            require_all(&result,
                        REFUSE("%s is both mapped and private to an iteration", variable->name));
    return result;
}

/* Returns the clause as the merged directive must spell it; or null if it is dropped. */
static const Clause *translate_clause(const Clause *clause, int leaves, bool keeps_sharing) {
    if (clause->kind & CLAUSES_TUNING ||
        (clause->kind == CLAUSE_NOWAIT && clause->leaves != LEAF_TARGET))
        return NULL;
    if (clause->kind & (CLAUSE_SHARED | CLAUSE_DEFAULT))
        return keeps_sharing ? clause : NULL;
    if (clause->kind != CLAUSE_IF ||
        clause->leaves == (leaves & (LEAF_TARGET | LEAF_PARALLEL | LEAF_SIMD)) ||
        (clause->leaves & LEAF_TARGET && (clause->has_modifier || clause->leaves & LEAF_PARALLEL)))
        return clause;
    int leaf = clause->leaves & LEAF_TARGET ? LEAF_TARGET : clause->leaves & leaves & LEAF_PARALLEL;
    if (!leaf || (clause->has_modifier && clause->leaves == leaf))
        return leaf ? clause : NULL;
    Clause *qualified = g_memdup2(clause, sizeof *clause);
    qualified->leaves = leaf, qualified->has_modifier = true, qualified->span = (Span){0, 0};
    qualified->text = text("if(%s: %s)", spell_leaves(leaf), clause->argument);
    return qualified;
}

static bool has_clause_text(const Directive *directive, const char *spelling) {
    EACH (const Clause, clause, directive->clauses)
        if (equal(replace(clause->text, " ", ""), replace(spelling, " ", "")))
            return true;
    return false;
}

void add_private_clause(const LoopNest *nest, Directive *directive, const Node *loop,
                        int associated_depth) {
    const Target *target = nest->target;
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    EACH (const Symbol, variable, target->private_variables) {
        bool is_index = associated_depth == target->collapsed && !nest->is_reordered &&
                        is_associated_index(target->chain->pdata[target->chain->len - 1], variable);
        for (int level = 0; level < MIN(associated_depth, (int)target->loops->len); level++)
            is_index |= get_nest_loop(nest, level)->loop->index == variable;
        if (!is_index && mentions_symbol(loop, variable) &&
            !find_listing_clause(directive, CLAUSES_PRIVATIZING, variable))
            add(variables, variable);
    }
    if (variables->len)
        add(directive->clauses, create_list_clause(CLAUSE_PRIVATE, "private(", variables));
}

void add_found_reductions(LoopNest *nest, Directive *directive) {
    EACH (const Reduction, reduction, nest->target->found_reductions) {
        g_autoptr(GPtrArray) variables = g_ptr_array_new();
        add(variables, reduction->variable);
        Clause *clause = create_list_clause(
            CLAUSE_REDUCTION, text("reduction(%s: ", get_operator_spelling(reduction->operation)),
            variables);
        clause->reduction = reduction->operation;
        add(directive->clauses, clause);
        note_change(nest, text("%s becomes a reduction", reduction->variable->name));
    }
}

Directive *merge_chain(LoopNest *nest, int leaves, int associated_depth) {
    const Target *target = nest->target;
    guint first = keeps_lone_target(target);
    const Directive *last = target->chain->pdata[target->chain->len - 1];
    Directive *merged = create_directive(
        first ? leaves & ~LEAF_TARGET : leaves,
        target->chain->len > first && last->statement == target->nest->origin ? last : NULL);
    bool keeps_sharing = merged->origin && merged->leaves == last->leaves &&
                         target->chain->len == first + 1 && associated_depth == target->collapsed &&
                         !target->inners->len && !nest->is_reordered &&
                         !target->private_variables->len && !target->found_reductions->len;
    for (guint i = target->chain->len; i-- > first;) {
        const Directive *directive = target->chain->pdata[i];
        g_ptr_array_extend(merged->macros, directive->macros, NULL, NULL);
        EACH (const Clause, clause, directive->clauses) {
            const Clause *kept = translate_clause(clause, merged->leaves, keeps_sharing);
            if (kept && !has_clause_text(merged, kept->text))
                add(merged->clauses, kept);
        }
    }
    add_private_clause(nest, merged, get_nest_loop(nest, 0), associated_depth);
    add_found_reductions(nest, merged);
    return merged;
}

void replace_directive(LoopNest *nest, const Directive *origin, const Directive *replacement) {
    const Node *statement = find_derived_node(nest->statement, origin->statement);
    Node *copy = derive_node(statement);
    EACH (const Directive, directive, statement->directives)
        if (directive->origin == origin)
            copy->directives->pdata[directive_index] = (void *)replacement;
    g_ptr_array_remove(copy->directives, NULL);
    nest->statement = replace_node(nest->statement, statement, copy);
}

void replace_chain(LoopNest *nest, const Directive *directive) {
    const Target *target = nest->target;
    EACH (const Directive, old, target->chain) {
        if (!old_index && keeps_lone_target(target))
            continue;
        replace_directive(nest, old, NULL);
        if (old != directive->origin)
            note_change(nest,
                        text("`%s` is merged into the next directive", spell_leaves(old->leaves)));
    }
    const Node *loop = get_nest_loop(nest, 0);
    Node *copy = derive_node(loop);
    add(copy->directives, directive);
    nest->statement = replace_node(nest->statement, loop, copy);
}

/* Without the directive, its loop works on the enclosing copy of each variable that it lists. */
static Preconditions check_serial_clause(const Target *target, const Directive *inner,
                                         const Clause *clause) {
    EACH (const ListItem, item, clause->items) {
        const Symbol *variable = item->symbol;
        const Clause *outer = find_listing_clause_in(target->chain, CLAUSE_REDUCTION, variable);
        bool is_own =
            is_local(target->effects, variable) || has_item(target->private_variables, variable);
        bool is_found = false;
        EACH (const Reduction, reduction, target->found_reductions)
            is_found |= reduction->variable == variable;
        bool is_safe = !variable || clause->kind & (CLAUSE_SHARED | CLAUSE_HINT) ||
                       (clause->kind == CLAUSE_REDUCTION && clause->reduction &&
                        (is_own || is_found || (outer && outer->reduction == clause->reduction))) ||
                       (clause->kind == CLAUSE_FIRSTPRIVATE &&
                        !may_modify_variable(get_effects(inner->statement), variable)) ||
                       (clause->kind == CLAUSE_PRIVATE && is_own &&
                        is_private_in_every_use(get_last_child(target->nest), variable));
        if (!is_safe)
            return REFUSE("a serial loop cannot keep `%s` of the directive at line %d",
                          clause->text, get_directive_line(inner));
    }
    return clause->kind == CLAUSE_IF && !clause->is_pure
               ? REFUSE("the condition of `%s` may have side effects", clause->text)
               : (Preconditions){0};
}

Preconditions check_serialization(const Target *target) {
    Preconditions result = {0};
    EACH (const Directive, inner, target->inners) {
        EACH (const Clause, clause, inner->clauses)
            require_all(&result, check_serial_clause(target, inner, clause));
        /* The directive also privatizes its indices, whose outer values then survive the loop. */
        g_autoptr(GPtrArray) variables = list_modified_outer_variables(inner->statement);
        EACH (const Symbol, variable, variables)
            if (is_private_in_every_use(inner->statement, variable) &&
                !is_private_in_every_use(get_last_child(target->nest), variable))
                require_all(
                    &result,
                    REFUSE("%s is private to the loop at line %d, and is also used outside it",
                           variable->name, get_node_line(inner->statement)));
    }
    return result;
}

void note_removed_directive(LoopNest *nest, const Directive *inner) {
    /* A kernel's INNER is only a position for a directive. */
    if (!nest->target->file->unit->codebase->is_kernel)
        note_change(nest, text("the inner `%s`%s is removed", spell_leaves(inner->leaves),
                               inner->statement->loop
                                   ? text(" over %s", inner->statement->loop->index->name)
                                   : ""));
}

void serialize_inner_loops(LoopNest *nest) {
    EACH (const Directive, inner, nest->target->inners) {
        replace_directive(nest, inner, NULL);
        note_removed_directive(nest, inner);
    }
}
