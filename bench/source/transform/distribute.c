#include "source/transform/distribute.h"
#include "source/dataflow/derived_targets.h"
#include "source/dataflow/exposed_uses.h"
#include "source/dataflow/parallelism.h"
#include "source/transform/kernel_boundaries.h"
#include "source/transform/phases.h"

typedef struct {
    const Target *target;
    int depth;
    GPtrArray *formulas;   /* the declarations that each kernel repeats if it uses them */
    GPtrArray *statements; /* the others */
    guint begin, end;      /* of those that stay with the deepest loop */
} Distribution;

static bool mentions_variable(const Node *root, const Symbol *variable) {
    EACH_NODE (node, root)
        EACH (const Directive, directive, node->directives)
            if (has_item(directive->identifiers, variable->name))
                return true;
    return mentions_symbol(root, variable);
}

/* Returns whether `later` may use a value or a declaration of `earlier`, other than in memory. */
static bool passes_variable(const Target *target, const Node *earlier, const Node *later) {
    EACH_NODE (node, earlier) {
        const Symbol *variable = node->kind == NODE_VARIABLE ? node->symbol : get_variable(node);
        bool is_set =
            node->kind == NODE_VARIABLE || (variable &&
                                            (is_local(target->effects, variable) ||
                                             has_item(target->private_variables, variable)) &&
                                            may_modify_variable(get_effects(earlier), variable));
        if (is_set && (has_escaped(target->effects, variable) ||
                       (node->kind == NODE_VARIABLE || !is_scalar_type(variable->type)
                            ? mentions_variable(later, variable)
                            : has_exposed_use(later, variable))))
            return true;
    }
    return false;
}

static bool can_split_before(const Distribution *distribution, guint position) {
    const GPtrArray *statements = distribution->statements;
    for (guint earlier = 0; earlier < position; earlier++)
        for (guint later = position; later < statements->len; later++)
            if (passes_variable(distribution->target, statements->pdata[earlier],
                                statements->pdata[later]))
                return false;
    return true;
}

static Distribution plan_distribution(const Target *target, int depth) {
    Distribution distribution = {target, depth, g_ptr_array_new(), g_ptr_array_new()};
    g_autoptr(GPtrArray) statements = list_statements(get_nest_body(target, depth));
    g_autoptr(GPtrArray) indices = g_ptr_array_new();
    for (int level = 0; level < depth; level++)
        add(indices, get_target_loop(target, level)->index);
    int max_depth = 0;
    EACH (const Node, statement, statements) {
        bool is_formula = accept_formula(target->effects, statement, indices);
        if (!is_formula && get_loop_depth(statement) > max_depth)
            max_depth = get_loop_depth(statement),
            distribution.begin = distribution.statements->len;
        add(is_formula ? distribution.formulas : distribution.statements, statement);
    }
    distribution.end = max_depth ? distribution.begin + 1 : distribution.statements->len;
    while (!can_split_before(&distribution, distribution.begin))
        distribution.begin--;
    while (!can_split_before(&distribution, distribution.end))
        distribution.end++;
    return distribution;
}

static const Target *derive_part(const Distribution *distribution, guint begin, guint end) {
    Node *block = CREATE_NODE(NODE_BLOCK, NULL);
    for (guint i = begin; i < end; i++)
        add(block->children, distribution->statements->pdata[i]);
    for (guint i = distribution->formulas->len; i-- > 0;) {
        const Node *formula = distribution->formulas->pdata[i];
        bool is_used = false;
        EACH (const Node, variable, formula->children)
            is_used |= mentions_variable(block, variable->symbol);
        if (is_used)
            g_ptr_array_insert(block->children, 0, (void *)formula);
    }
    return derive_target(distribution->target, distribution->depth, block);
}

Preconditions validate_distribute(const LoopNest *nest, const Step *step) {
    enum { MAX_STATEMENTS = 32 };
    const Target *target = nest->target;
    int depth = step->nesting.depth;
    g_autoptr(GPtrArray) statements = list_statements(get_nest_body(target, depth));
    Preconditions result = check_phases(target, get_nest_body(target, depth));
    if (target->triangle.bound || statements->len > MAX_STATEMENTS || !can_span_kernels(target))
        return refuse_because(REFUSAL_UNSUPPORTED, "it cannot be split into several kernels");
    Distribution distribution = plan_distribution(target, depth);
    if (distribution.end - distribution.begin == distribution.statements->len)
        return refuse_because(REFUSAL_DEPENDENCE, "its statements share variables");
    require_all(&result, target->parallel[depth - 1]);
    return result;
}

void apply_distribute(LoopNest *nest, const Step *step) {
    Distribution distribution = plan_distribution(nest->target, step->nesting.depth);
    guint begin = distribution.begin, end = distribution.end, count = distribution.statements->len;
    if (begin)
        add(nest->earlier_parts = copy_array(nest->earlier_parts),
            derive_part(&distribution, 0, begin));
    if (end < count)
        g_ptr_array_insert(nest->later_parts = copy_array(nest->later_parts), 0,
                           (void *)derive_part(&distribution, end, count));
    set_nest_target(nest, derive_part(&distribution, begin, end));
    note_change(nest, text("the loop over %s is split into several kernels",
                           get_target_loop(nest->target, distribution.depth - 1)->index->name));
}
