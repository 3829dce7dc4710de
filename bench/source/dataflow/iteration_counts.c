#include "source/dataflow/iteration_counts.h"

/* The values of the indices of the loops around the current position, innermost first. */
typedef struct Binding {
    const Symbol *index;
    double value;
    const struct Binding *outer;
} Binding;

static double evaluate_expression(const Evaluation *evaluation, const Binding *bindings,
                                  const Node *node);

static double evaluate_variable(const Evaluation *evaluation, const Binding *bindings,
                                const Symbol *variable) {
    const Effects *effects = evaluation->effects;
    const Node *definition = g_hash_table_lookup(effects->definitions, variable);
    for (const Binding *binding = bindings; binding; binding = binding->outer)
        if (binding->index == variable)
            return binding->value;
    if (definition)
        return evaluate_expression(evaluation, bindings, definition);
    for (guint i = 0; i < evaluation->values->len; i++)
        if (g_array_index(evaluation->values, NamedValue, i).name == variable->name &&
            !is_local(effects, variable) && !may_modify_variable(effects, variable))
            return g_array_index(evaluation->values, NamedValue, i).value;
    return NAN;
}

static double evaluate_expression(const Evaluation *evaluation, const Binding *bindings,
                                  const Node *node) {
    gint64 value;
    if (node->type.category != TYPE_INTEGER || node->flags & NODE_ASSIGNS)
        return NAN;
    if (get_named_value(node, &value) || node->flags & NODE_HAS_VALUE)
        return (double)value;
    if (get_variable(node))
        return evaluate_variable(evaluation, bindings, node->symbol);
    if (!node->children->len)
        return NAN;
    double right = evaluate_expression(evaluation, bindings, get_last_child(node)),
           left = node->kind == NODE_BINARY
                      ? evaluate_expression(evaluation, bindings, get_child(node, 0))
                      : NAN;
    switch (node->operation) {
    case OPERATOR_ADD:
        return left + right;
    case OPERATOR_SUBTRACT:
        return left - right;
    case OPERATOR_MULTIPLY:
        return left * right;
    case OPERATOR_DIVIDE:
        return trunc(left / right);
    case OPERATOR_SHIFT_LEFT:
        return left * exp2(right);
    case OPERATOR_NEGATE:
        return -right;
    default:
        return node->kind == NODE_CAST ? right : NAN;
    }
}

typedef struct {
    double start, step, trip_count;
} IndexRange;

static IndexRange evaluate_range(const Evaluation *evaluation, const Binding *bindings,
                                 const Loop *loop) {
    double start = evaluate_expression(evaluation, bindings, loop->start),
           step = loop->step ? evaluate_expression(evaluation, bindings, loop->step)
                             : (double)loop->step_value,
           sign = loop->is_descending ? -1 : 1,
           distance = sign * (evaluate_expression(evaluation, bindings, loop->limit) - start) +
                      loop->is_inclusive;
    return (IndexRange){start, sign * step,
                        distance < 0 ? 0
                        : step == 1  ? distance
                                     : ceil(distance / step)};
}

static bool bounds_inner_loop(const Effects *effects, const GPtrArray *loops, guint level) {
    const Symbol *index = ((const Node *)loops->pdata[level])->loop->index;
    EACH (const Node, inner, loops)
        if (inner_index > level && (depends_on(effects, inner->loop->start, index) ||
                                    depends_on(effects, inner->loop->limit, index)))
            return true;
    return false;
}

/* A loop that bounds an inner one is summed by the midpoint rule, which is exact for a triangle. If
 * it does not count itself, its longest inner loop does. */
static double count_from_level(const Evaluation *evaluation, const Binding *bindings,
                               const GPtrArray *loops, guint level, const Node *expression) {
    enum { MAX_SAMPLES = 16 };
    if (level == loops->len)
        return 1;
    const Loop *loop = ((const Node *)loops->pdata[level])->loop;
    IndexRange range = evaluate_range(evaluation, bindings, loop);
    bool counts = !expression || depends_on(evaluation->effects, expression, loop->index);
    if (!(range.trip_count > 0))
        return range.trip_count;
    int sample_count = !bounds_inner_loop(evaluation->effects, loops, level) ? 1
                       : counts ? (int)ceil(fmin(range.trip_count, MAX_SAMPLES))
                                : 2;
    double total = 0, weight = range.trip_count / sample_count;
    for (int i = 0; i < sample_count && !isnan(total); i++) {
        double iteration = counts ? (i + 0.5) * weight - 0.5 : i * (range.trip_count - 1),
               inner = count_from_level(
                   evaluation,
                   &(Binding){loop->index, range.start + iteration * range.step, bindings}, loops,
                   level + 1, expression);
        total = counts || isnan(inner) ? total + weight * inner : fmax(total, inner);
    }
    return total;
}

double count_iterations(const Evaluation *evaluation, const GPtrArray *loops,
                        const Node *expression) {
    return count_from_level(evaluation, NULL, loops, 0, expression);
}

/* Returns the greatest value of sign * polynomial, which lies at a corner of the iteration space.
 */
static double find_extreme(const Evaluation *evaluation, const Binding *bindings,
                           const GPtrArray *loops, guint level, const Polynomial *polynomial,
                           int sign) {
    if (level == loops->len) {
        double sum = 0;
        EACH_TERM (term, polynomial) {
            double product = (double)term->coefficient;
            for (int i = 0; i < term->degree; i++)
                product *= evaluate_expression(evaluation, bindings, term->factors[i]->node);
            sum += product;
        }
        return sign * sum;
    }
    const Loop *loop = ((const Node *)loops->pdata[level])->loop;
    IndexRange range = evaluate_range(evaluation, bindings, loop);
    double corners[2];
    for (int i = 0; i < 2; i++) {
        Binding binding = {loop->index,
                           range.start + i * fmax(range.trip_count - 1, 0) * range.step, bindings};
        corners[i] = find_extreme(evaluation, &binding, loops, level + 1, polynomial, sign);
    }
    return isnan(corners[0] + corners[1]) ? NAN : fmax(corners[0], corners[1]);
}

double measure_extent(const Evaluation *evaluation, const GPtrArray *loops,
                      const Polynomial *polynomial) {
    return find_extreme(evaluation, NULL, loops, 0, polynomial, 1) +
           find_extreme(evaluation, NULL, loops, 0, polynomial, -1) + 1;
}
