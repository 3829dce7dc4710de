#include "source/transform/map_threads.h"
#include "source/dependence/effects.h"
#include "source/dependence/host_values.h"
#include "source/frontend/type_names.h"
#include "source/frontend/variance.h"
#include "source/transform/directive_merging.h"

#define REFUSE(...) refuse_because(REFUSAL_UNSUPPORTED, __VA_ARGS__)

/* The host computes the trip counts, so it must see the values that the device would. */
static Preconditions check_loop(const Target *target, const Loop *loop) {
    const char *index = loop->index->name;
    const Node *bounds[] = {loop->start, loop->limit, loop->step};
    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++)
        if (bounds[i] && (!bounds[i]->is_exact || !is_host_evaluable(target, bounds[i])))
            return REFUSE("the host cannot evaluate its bound `%s`", quote_node(bounds[i]));
    if (!loop->header.end)
        return REFUSE("a macro makes the header of the loop over %s", index);
    if (loop->index->type.category != TYPE_INTEGER || !spell_variable_type(target, loop->index))
        return REFUSE("the type of its index %s is not known in every build", index);
    /* A new declaration of the index must not hide a variable that a bound uses. */
    EACH_NODE (node, target->nest)
        if (get_variable(node) && node->symbol->name == index && node->symbol != loop->index &&
            !is_local(target->effects, node->symbol))
            return REFUSE("two of its variables are named %s", index);
    EACH (const Loop, other, target->loops)
        if (other != loop && other->index->name == index)
            return REFUSE("two of its variables are named %s", index);
    if (has_escaped(target->effects, loop->index))
        return REFUSE("its index %s is passed by reference", index);
    Preconditions result = pin_code(target, loop->statement, loop->header);
    require_guard(&result, (Guard){GUARD_LOOP_RUNS, .loop = loop});
    return result;
}

/* On the host, the runtime would warn that it cannot form the requested teams. */
static Preconditions require_offloading(const Target *target) {
    Preconditions result = {0};
    const Directive *first = get_first_directive(target);
    EACH (const ClauseMacro, macro, first->macros)
        if (macro->alternatives->len || find_clause(first, CLAUSE_IF))
            require_all(&result, pin_macro(target, macro->name));
    EACH (const Clause, clause, first->clauses) {
        if (clause->kind != CLAUSE_IF || !(clause->leaves & LEAF_TARGET))
            continue;
        if (!clause->is_pure)
            return REFUSE("the condition of `%s` may have side effects", clause->text);
        require_guard(&result,
                      (Guard){GUARD_EXPRESSION, .expression = text("(%s)", clause->argument)});
    }
    return result;
}

Preconditions validate_map_threads(const LoopNest *nest, const Step *step) {
    const Target *target = nest->target;
    int depth = step->threads.depth;
    if (!depth || depth > (int)target->loops->len || (int)target->loops->len < target->collapsed)
        return REFUSE("its loops are not a rectangular nest in OpenMP's canonical form");
    if (find_clause_in(target->chain, CLAUSE_LASTPRIVATE))
        return refuse_because(REFUSAL_DEPENDENCE,
                              "it has `lastprivate`, which depends on the order of its iterations");
    Preconditions result = check_merge(nest, depth);
    for (int level = 0; level < depth; level++)
        require_all(&result, check_loop(target, get_target_loop(target, level)));
    require_all(&result, check_serialization(target));
    /* Codegen declares only the indices, and orders only the arrays, that this build uses. */
    require_all(&result, target->analysis);
    if (step->threads.team_size)
        require_all(&result, require_offloading(target));
    return result;
}

static const char *describe_block(const Launch *launch) {
    const ThreadAxis *rows = &launch->rows, *columns = &launch->columns;
    const char *column_index = columns->loop->index->name;
    const char *order =
        launch->team_size
            ? text("neighbouring threads take neighbouring values of %s", column_index)
            : text("%s runs fastest", column_index);
    if (rows->iteration_count > 1 && columns->iteration_count > 1)
        return text("%s, and each thread takes %d values of %s by %d of %s", order,
                    rows->iteration_count, rows->loop->index->name, columns->iteration_count,
                    column_index);
    return get_block_size(launch) == 1
               ? order
               : text("%s, and each thread takes %d values of %s", order, get_block_size(launch),
                      rows->iteration_count > 1 ? rows->loop->index->name : column_index);
}

void apply_map_threads(LoopNest *nest, const Step *step) {
    Launch *launch = &nest->launch;
    *launch = (Launch){copy_array(nest->target->loops),
                       NULL,
                       step->threads.rows,
                       step->threads.columns,
                       step->threads.team_size,
                       step->threads.unroll_factor,
                       .run_length = 1};
    g_ptr_array_set_size(launch->loops, step->threads.depth);
    if (nest->target->members)
        note_change(nest, text("%u regions are fused", nest->target->members->len));
    if (launch->columns.loop)
        note_change(nest, describe_block(launch));
    if (launch->unroll_factor)
        note_change(nest, text("the innermost loop is unrolled %d times", launch->unroll_factor));
    /* Codegen chooses the constructs, and declares the indices anew. */
    Directive *directive = merge_chain(nest, LEAVES_COMBINED, step->threads.depth);
    for (guint i = directive->clauses->len; i-- > 0;)
        if (((const Clause *)directive->clauses->pdata[i])->kind &
                (CLAUSE_SHARED | CLAUSE_DEFAULT) ||
            (((const Clause *)directive->clauses->pdata[i])->kind == CLAUSE_IF &&
             !(((const Clause *)directive->clauses->pdata[i])->leaves & LEAF_TARGET)))
            g_ptr_array_remove_index(directive->clauses, i);
    replace_chain(nest, directive);
    serialize_inner_loops(nest);
    launch->edge_body = get_launch_body(nest);
}
