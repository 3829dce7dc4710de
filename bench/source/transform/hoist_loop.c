#include "source/transform/hoist_loop.h"
#include "source/dataflow/derived_targets.h"
#include "source/dataflow/exposed_uses.h"
#include "source/dataflow/parallelism.h"
#include "source/dependence/dependence.h"
#include "source/dependence/host_values.h"
#include "source/dependence/ranges.h"
#include "source/dependence/triangle.h"

#include "source/frontend/variance.h"
#include "source/transform/directive_merging.h"
#include "source/transform/loop_fusion.h"
#include "source/transform/phases.h"

typedef struct {
    const Target *target;
    int depth, granted_assumptions;
    const Node *body;
    GPtrArray *loops;  /* the NODE_FORs that are hoisted */
    const Loop *first; /* of those, which gives the new loop its index */
    GPtrArray *passed; /* the names of the indices of the serial loops around them */
    TriangleHull hull;
    const Target *result;
    Preconditions preconditions;
} Hoisting;

static bool is_own_variable(const Target *target, const Symbol *variable) {
    return is_local(target->effects, variable) || has_item(target->private_variables, variable);
}

static bool is_rectangular(const Target *target, const Loop *loop) {
    return is_guard_operand(target, loop->start) && is_guard_operand(target, loop->limit) &&
           (!loop->step || is_guard_operand(target, loop->step));
}

/* The loop may stand under a test that the macro is not 0, and the host's guard has none. */
static bool divides_by_macro(const Target *target, const Node *loop) {
    for (guint i = 0; i < 3; i++)
        EACH_NODE (node, get_child(loop, i))
            if ((node->operation == OPERATOR_DIVIDE || node->operation == OPERATOR_REMAINDER) &&
                get_child(node, 1)->kind != NODE_LITERAL &&
                (get_child(node, 1)->kind != NODE_CONSTANT ||
                 is_variant_macro(target, get_child(node, 1)->name)))
                return true;
    return false;
}

/* A directive goes with its loop, and must therefore declare nothing but parallelism. */
static bool can_drop_directives(const Target *target, const Node *statement) {
    EACH (const Directive, directive, statement->directives)
        if (directive->kind != DIRECTIVE_HINT && !has_item(target->inners, directive) &&
            (directive->leaves != LEAF_SIMD || find_clause(directive, ~CLAUSES_TUNING)))
            return false;
    return true;
}

static bool has_hoistable_header(Hoisting *hoisting, const Node *statement) {
    const Target *target = hoisting->target;
    const Loop *loop = statement->loop;
    if (!loop->header.end || divides_by_macro(target, statement) ||
        count_short_trips(target, loop, NULL) ||
        !(loop->declares_index || (has_item(target->private_variables, loop->index) &&
                                   is_only_an_index(hoisting->body, loop->index))))
        return false;
    if (hoisting->first)
        return have_same_iterations(target, hoisting->first, loop) &&
               can_rename_index(get_last_child(statement), loop->index, hoisting->first->index);
    hoisting->hull = (TriangleHull){.inner = *loop};
    if (!is_rectangular(target, loop) && hoisting->depth == 1)
        hoisting->hull = enclose_triangle(target, get_target_loop(target, 0), loop);
    return hoisting->hull.triangle.bound || is_rectangular(target, loop);
}

static bool is_granted(const Hoisting *hoisting, Preconditions preconditions) {
    return !preconditions.refusal &&
           !(get_assumption_kinds(&preconditions) & ~hoisting->granted_assumptions);
}

/* This only chooses among the loops. The proof is that for the transformed nest. */
static bool is_parallel_in_place(const Hoisting *hoisting, const Node *statement) {
    g_autoptr(GPtrArray) scalars = list_modified_outer_variables(statement);
    for (guint i = scalars->len; i-- > 0;)
        if (!is_scalar_type(((const Symbol *)scalars->pdata[i])->type))
            g_ptr_array_remove_index(scalars, i);
    EACH (const Symbol, variable, scalars)
        if (variable != statement->loop->index && is_own_variable(hoisting->target, variable) &&
            has_exposed_use(get_last_child(statement), variable))
            return false;
    return is_granted(hoisting, check_independence(hoisting->target, hoisting->target->effects,
                                                   statement, scalars));
}

/* Returns whether `statement` is or has a loop to hoist. Under `if`, whose text is edited and not
 * printed anew, a loop's directive could not be removed, nor that of its body kept. */
static bool select_loops(Hoisting *hoisting, const Node *statement, bool is_under_if) {
    g_autoptr(GPtrArray) top_level = list_statements(hoisting->body);
    bool is_whole_body = top_level->len == 1 && top_level->pdata[0] == statement;
    if (statement->directives->len &&
        (is_under_if || !can_drop_directives(hoisting->target, statement)))
        return false;
    if (statement->loop && !(is_under_if && get_last_child(statement)->directives->len) &&
        (is_whole_body || !has_jump(get_last_child(statement), NODE_CONTINUE)) &&
        has_hoistable_header(hoisting, statement) && is_parallel_in_place(hoisting, statement)) {
        add(hoisting->loops, statement);
        hoisting->first = hoisting->first ? hoisting->first : statement->loop;
        return true;
    }
    bool has_loop = false;
    if (statement->kind == NODE_BLOCK || statement->kind == NODE_IF ||
        (statement->loop && statement->loop->header.end))
        EACH (const Node, child, statement->children)
            has_loop |= select_loops(hoisting, child, is_under_if || statement->kind == NODE_IF);
    if (has_loop && statement->loop)
        add_unique(hoisting->passed, statement->loop->index->name);
    return has_loop;
}

static const Node *remove_hoisted_loop(const Node *node, void *loops) {
    return has_item(loops, node) ? CREATE_NODE(NODE_EMPTY, NULL) : NULL;
}

/* The code around the hoisted loops is repeated, so it may only set the iteration's own scalars,
 * and must be cheap. */
static bool can_repeat(const Hoisting *hoisting, const Node *surrounding_code) {
    const Target *target = hoisting->target;
    EACH (const Access, access, get_effects(surrounding_code)->accesses)
        if (access->writes && !(is_own_variable(target, access->location.variable) &&
                                is_scalar_type(access->location.variable->type)))
            return false;
    EACH_NODE (node, hoisting->body) {
        bool is_long_loop = node->kind == NODE_WHILE ||
                            (node->kind == NODE_FOR &&
                             !(node->loop && count_short_trips(target, node->loop, NULL)));
        EACH (const Node, loop, hoisting->loops)
            is_long_loop = is_long_loop && !contains_node(node, loop) && !contains_node(loop, node);
        if (is_long_loop)
            return false;
    }
    return true;
}

/* A declaration alone is no use. */
static bool uses_variable(const Node *root, const Symbol *variable) {
    EACH_NODE (node, root)
        if (get_variable(node) == variable)
            return true;
    return false;
}

/* Each iteration of the new loop has its own copy of the body's variables, so no value may enter or
 * leave an iteration of a hoisted loop through one. */
static bool has_value_flow(const Hoisting *hoisting, const Node *surrounding_code) {
    const Target *target = hoisting->target;
    EACH (const Node, loop, hoisting->loops) {
        g_autoptr(GPtrArray) variables = list_modified_outer_variables(loop);
        EACH (const Symbol, variable, variables) {
            if (!is_own_variable(target, variable) || variable == loop->loop->index)
                continue;
            if (!is_scalar_type(variable->type) || has_escaped(target->effects, variable) ||
                (!is_only_an_index(hoisting->body, variable) &&
                 uses_variable(surrounding_code, variable)))
                return true;
            EACH (const Node, other, hoisting->loops)
                if (has_exposed_use(other, variable))
                    return true;
        }
    }
    EACH_NODE (node, hoisting->body)
        if (get_variable(node) && is_own_variable(target, node->symbol) &&
            has_escaped(target->effects, node->symbol) &&
            mentions_symbol(surrounding_code, node->symbol))
            return true;
    return false;
}

static bool is_hoisted_index(const Hoisting *hoisting, const Symbol *variable) {
    EACH (const Node, loop, hoisting->loops)
        if (loop->loop->index == variable)
            return true;
    return false;
}

/* The new index is visible in the whole body. */
static bool has_index_conflict(const Hoisting *hoisting, const Node *surrounding_code) {
    const Symbol *index = hoisting->first->index;
    EACH_NODE (node, hoisting->body)
        if (node->symbol && node->kind != NODE_MEMBER && node->symbol->name == index->name &&
            !is_hoisted_index(hoisting, node->symbol))
            return true;
    EACH (const Node, loop, hoisting->loops)
        if (mentions_symbol(surrounding_code, loop->loop->index))
            return true;
    return false;
}

static const Node *replace_by_body(const Node *node, void *context) {
    const Hoisting *hoisting = context;
    return has_item(hoisting->loops, node)
               ? rename_index(get_last_child(node), node->loop->index, hoisting->first->index)
               : NULL;
}

/* Appends the statements that are left of `body` without the headers of the hoisted loops. */
static void strip_headers(Hoisting *hoisting, const Node *body, GPtrArray *statements) {
    g_autoptr(GPtrArray) original = list_statements(body);
    EACH (const Node, statement, original) {
        const Node *stripped = map_nodes(statement, replace_by_body, hoisting);
        if (has_item(hoisting->loops, statement)) {
            append_statements(statements, stripped, hoisting->body, hoisting->target->span);
        } else if (stripped != statement && statement->kind != NODE_IF) {
            Node *block = CREATE_NODE(NODE_BLOCK, NULL);
            strip_headers(hoisting, statement->loop ? get_last_child(statement) : statement,
                          block->children);
            add(statements, statement->loop
                                ? replace_node(statement, get_last_child(statement), block)
                                : block);
        } else {
            add(statements, stripped);
        }
    }
}

static Hoisting run_hoisting(const Target *target, const Step *step) {
    int depth = step->nesting.depth;
    Hoisting hoisting = {target,
                         depth,
                         step->nesting.granted_assumptions,
                         get_nest_body(target, depth),
                         g_ptr_array_new(),
                         .passed = g_ptr_array_new(),
                         .preconditions =
                             refuse_because(REFUSAL_DEPENDENCE, "no inner loop can be hoisted")};
    if (target->triangle.bound || target->effects->unknown ||
        !select_loops(&hoisting, hoisting.body, false))
        return hoisting;
    const Node *surrounding_code = map_nodes(hoisting.body, remove_hoisted_loop, hoisting.loops);
    if (!can_repeat(&hoisting, surrounding_code) || has_value_flow(&hoisting, surrounding_code) ||
        has_index_conflict(&hoisting, surrounding_code))
        return hoisting;
    Node *block = CREATE_NODE(NODE_BLOCK, NULL), *loop = derive_node(hoisting.loops->pdata[0]);
    strip_headers(&hoisting, hoisting.body, block->children);
    loop->children->pdata[3] = block;
    g_ptr_array_set_size(loop->directives, 0);
    Target *result = derive_target(target, depth, loop);
    result->triangle = hoisting.hull.triangle;
    if (result->triangle.bound) {
        hoisting.hull.outer.statement = result->nest;
        result->loops->pdata[0] = g_memdup2(&hoisting.hull.outer, sizeof(Loop));
    }
    hoisting.hull.inner.statement = loop;
    Preconditions required = append_parallel_loop(result, hoisting.hull.inner);
    require_all(&required, hoisting.hull.preconditions);
    require_all(&required, check_serialization(target));
    if (is_granted(&hoisting, required))
        hoisting.result = result, hoisting.preconditions = required;
    return hoisting;
}

Preconditions validate_hoist_loop(const LoopNest *nest, const Step *step) {
    return run_hoisting(nest->target, step).preconditions;
}

void apply_hoist_loop(LoopNest *nest, const Step *step) {
    Hoisting hoisting = run_hoisting(nest->target, step);
    g_assert(hoisting.result && hoisting.first);
    const char *index = hoisting.first->index->name;
    EACH (const Directive, inner, nest->target->inners)
        if (!has_item(hoisting.result->inners, inner))
            note_removed_directive(nest, inner);
    set_nest_target(nest, hoisting.result);
    if (hoisting.loops->len > 1)
        note_change(nest, text("%u loops over %s are fused", hoisting.loops->len, index));
    if (hoisting.passed->len)
        note_change(nest, text("the loop over %s moves outside the loop over %s", index,
                               join(hoisting.passed, " or ")));
    if (hoisting.hull.triangle.bound)
        note_change(nest, text("threads cover the rectangle around the triangle of %s and %s",
                               get_target_loop(nest->target, 0)->index->name, index));
}
