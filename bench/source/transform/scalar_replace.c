#include "source/transform/scalar_replace.h"
#include "source/dependence/aliases.h"
#include "source/dependence/host_values.h"
#include "source/dependence/locations.h"
#include "source/dependence/ranges.h"
#include "source/frontend/type_names.h"

typedef struct {
    LoopNest nest;
    const Effects *effects; /* of the whole nest */
    Preconditions preconditions;
} Replacement;

static bool is_same_element(const Node *a, const Node *b) {
    return get_expression_key(a) == get_expression_key(b);
}

/* Returns the element that `statement` assigns; or null. */
static const Node *get_assigned_element(const Node *statement) {
    const Node *assignment = statement->kind == NODE_STATEMENT && !statement->directives->len
                                 ? get_child(statement, 0)
                                 : NULL;
    return assignment && assignment->flags & NODE_ASSIGNS ? get_child(assignment, 0) : NULL;
}

/* Loading and storing the element is harmless only if the loop would have accessed it. */
static bool require_execution(const Target *target, const Access *update,
                              Preconditions *preconditions) {
    EACH (const Node, statement, update->loops) {
        const Loop *loop = statement->loop;
        if (!is_guard_operand(target, loop->start) || !is_guard_operand(target, loop->limit) ||
            !spell_variable_type(target, loop->index))
            return false;
        require_guard(preconditions, (Guard){GUARD_LOOP_RUNS, .loop = loop});
    }
    return !update->is_conditional;
}

/* Such a guard holds for all large sizes. */
static bool is_lower_bound(const Guard *guard) {
    EACH_TERM (term, guard->polynomial)
        if (term->degree && term->coefficient < 0)
            return false;
    return true;
}

/* Requires that one subscript of `other` always lies on one side of the updated element's. */
static bool require_other_element(const Replacement *replacement, const Access *update,
                                  const Access *other, Preconditions *preconditions) {
    const GPtrArray *a = update->location.subscripts, *b = other->location.subscripts;
    if (!a || !b || a->len != b->len || update->location.wrapping || other->location.wrapping ||
        update->location.ends_in_union || other->location.ends_in_union ||
        !is_invariant(replacement->effects, update->location.base))
        return false;
    for (guint i = 0; i < 2 * a->len; i++) {
        Preconditions required = {0};
        const Polynomial *distance = add_polynomials(a->pdata[i / 2], -1, b->pdata[i / 2]);
        bool is_apart =
            follows_from_indices(a->pdata[i / 2], other->loops, 0) &&
            follows_from_indices(b->pdata[i / 2], other->loops, 0) &&
            require_nonnegative(replacement->nest.target, replacement->effects,
                                add_polynomials(create_constant(-1), i % 2 ? -1 : 1, distance),
                                other->loops, &required);
        if (required.guards)
            EACH (const Guard, guard, required.guards)
                is_apart &= is_lower_bound(guard);
        if (is_apart)
            return require_all(preconditions, required);
    }
    return false;
}

/* Requires that `range` reaches the element by no other expression, and collects its uses. */
static bool collect_uses(Replacement *replacement, const Node *range, const Node *element,
                         GPtrArray *uses, Preconditions *preconditions) {
    const Target *target = replacement->nest.target;
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
    const Access *update = NULL;
    EACH_NODE (node, range) {
        g_hash_table_add(nodes, (void *)node);
        if (is_operation(node, OPERATOR_ADDRESS) ||
            (node->kind == NODE_VARIABLE && node->symbol->flags & SYMBOL_IS_REFERENCE))
            return false;
        /* A Loop describes its source's header, which must therefore keep its operands. */
        for (guint i = 0; node->loop && i < 3; i++)
            EACH_NODE (operand, get_child(node, i))
                if (operand->kind == NODE_SUBSCRIPT && is_same_element(operand, element))
                    return false;
    }
    EACH (const Access, access, replacement->effects->accesses)
        update = access->node == element ? access : update;
    EACH (const Access, access, replacement->effects->accesses) {
        if (!update || !g_hash_table_contains(nodes, access->node))
            continue;
        bool has_same_base = have_same_base(&access->location, &update->location);
        if (has_same_base && !is_same_element(access->node, element) &&
            require_other_element(replacement, update, access, preconditions))
            continue;
        if (has_same_base &&
            (access->atomic || !access->node->is_exact || !is_same_element(access->node, element)))
            return false;
        if (has_same_base)
            add(uses, access->node);
        else
            require_all(preconditions,
                        check_disjoint(target, replacement->effects, update, access));
    }
    return update && !preconditions->assumptions;
}

static bool can_hold_element(const Target *target, const Node *range, const Access *update) {
    const Node *element = update->node;
    if (!update->assignment || element->kind != NODE_SUBSCRIPT || !is_arithmetic(element) ||
        !element->is_exact || !is_memory_access(target->effects, update) ||
        !spell_element_type(target, element))
        return false;
    EACH_NODE (node, element) {
        const Symbol *variable = get_variable(node);
        if (variable && find_listing_clause_in(target->others, CLAUSE_REDUCTION, variable))
            return false;
        bool is_array = node->type.category == TYPE_ARRAY;
        if ((variable && (is_local(get_effects(range), variable) ||
                          (!is_array && (may_modify_variable(get_effects(range), variable) ||
                                         has_escaped(target->effects, variable))))) ||
            (node != element && !variable && !is_array && (reads_memory(node) || !is_pure(node))))
            return false;
    }
    return true;
}

/* Appends the statements that replace `loop`. An assignment to the element that directly precedes
 * the loop, as the last of `statements`, is included in the replacement. */
static void replace_in_loop(Replacement *replacement, const Node *loop, GPtrArray *statements) {
    const Target *target = replacement->nest.target;
    const Node *previous = statements->len ? statements->pdata[statements->len - 1] : NULL;
    const Node *preceding =
        previous && previous->origin == previous ? get_assigned_element(previous) : NULL;
    g_autoptr(GHashTable) substitutions = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) stores = g_ptr_array_new();
    int declaration_index = (int)statements->len - (preceding != NULL);
    EACH (const Access, update, get_effects(loop)->accesses) {
        const Node *element = update->node;
        bool is_preceded = preceding && is_same_element(preceding, element);
        const Node *range = preceding ? CREATE_NODE(NODE_BLOCK, previous, loop) : loop;
        Preconditions required = {0};
        g_autoptr(GPtrArray) uses = g_ptr_array_new();
        if (g_hash_table_contains(substitutions, element) ||
            !can_hold_element(target, range, update) ||
            !(is_preceded || require_execution(target, update, &required)) ||
            !collect_uses(replacement, range, element, uses, &required))
            continue;
        const Symbol *variable = create_temporary(&replacement->nest, element, "new");
        bool is_overwritten = is_preceded && is_plain_assignment(get_child(previous, 0));
        EACH (const Node, use, uses) {
            is_overwritten =
                is_overwritten && !contains_node(get_child(get_child(previous, 0), 1), use);
            g_hash_table_insert(substitutions, (void *)use, create_name(variable));
        }
        g_ptr_array_insert(statements, declaration_index++,
                           create_declaration(variable, is_overwritten ? NULL : element));
        add(stores, create_assignment(element, create_name(variable)));
        require_all(&replacement->preconditions, required);
        note_change(&replacement->nest, text("%s stays in a register during the loop over %s",
                                             quote_node(element), loop->loop->index->name));
    }
    if (preceding)
        statements->pdata[statements->len - 1] = (void *)replace_nodes(previous, substitutions);
    add(statements, replace_nodes(loop, substitutions));
    g_ptr_array_extend(statements, stores, NULL, NULL);
}

static const Node *replace_in_body(Replacement *replacement, const Node *body) {
    g_autoptr(GPtrArray) original = list_statements(body);
    g_autoptr(GPtrArray) statements = g_ptr_array_new();
    bool is_changed = false;
    EACH (const Node, statement, original) {
        bool is_candidate = statement->loop && statement->loop->header.end &&
                            !(get_leaves(statement->directives) & LEAF_SIMD);
        guint count = statements->len;
        if (is_candidate)
            replace_in_loop(replacement, statement, statements);
        else
            add(statements, statement);
        if (is_candidate && statements->len == count + 1)
            statements->pdata[count] =
                (void *)replace_node(statement, get_last_child(statement),
                                     replace_in_body(replacement, get_last_child(statement)));
        is_changed |= statements->pdata[statements->len - 1] != statement;
    }
    return is_changed ? create_list(NODE_BLOCK, statements) : body;
}

static Replacement run_replacement(const LoopNest *nest) {
    Replacement replacement = {*nest, get_effects(get_nest_loop(nest, 0)), nest->target->analysis};
    set_launch_body(&replacement.nest, replace_in_body(&replacement, get_launch_body(nest)));
    return replacement;
}

Preconditions validate_scalar_replace(const LoopNest *nest, const Step *step) {
    (void)step;
    if (nest->target->effects->unknown || nest->target->analysis.refusal)
        return refuse_because(REFUSAL_UNSUPPORTED, "its effects are not known in every build");
    Replacement replacement = run_replacement(nest);
    return get_launch_body(&replacement.nest) == get_launch_body(nest)
               ? refuse_because(REFUSAL_UNPROFITABLE, "no inner loop updates one element")
               : replacement.preconditions;
}

void apply_scalar_replace(LoopNest *nest, const Step *step) {
    (void)step;
    *nest = run_replacement(nest).nest;
}
