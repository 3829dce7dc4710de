#include "source/dependence/triangle.h"
#include "source/dependence/host_values.h"
#include "source/dependence/locations.h"
#include "source/dependence/ranges.h"
#include "source/dependence/strides.h"

static bool rises_by_one(const Loop *loop) {
    return loop->step_value == 1 && !loop->is_descending &&
           loop->index->type.category == TYPE_INTEGER && loop->index->type.size >= (int)sizeof(int);
}

/* The rectangle's bounds mix operands of all four bounds, so no conversion may change a value. */
static bool is_suitable_bound(const Target *target, const Node *bound, const Symbol *outer_index) {
    Type type = outer_index->type;
    EACH_NODE (node, bound) {
        gint64 value;
        bool is_constant_operand = (get_named_value(node, &value) || node->kind == NODE_LITERAL) &&
                                   !node->type.is_unsigned;
        bool is_exact_operand = type.is_unsigned
                                    ? node->type.is_unsigned && node->type.size == type.size
                                    : !node->type.is_unsigned && node->type.size <= type.size;
        if (node->type.category != TYPE_INTEGER || !(is_exact_operand || is_constant_operand))
            return false;
    }
    return is_guard_operand(
        target, bound->is_exact ? replace_variable(bound, outer_index, create_literal(0)) : bound);
}

/* Returns the bound that uses the outer index, if only one does, and with a slope of 1 or -1. */
static Triangle find_triangle(const Target *target, const Loop *outer, const Loop *inner) {
    Type type = outer->index->type;
    bool is_start = mentions_symbol(inner->start, outer->index);
    if (!rises_by_one(outer) || !rises_by_one(inner) || inner->index->type.size != type.size ||
        inner->index->type.is_unsigned != type.is_unsigned ||
        is_start == mentions_symbol(inner->limit, outer->index))
        return (Triangle){0};
    const Node *bounds[] = {outer->start, outer->limit, inner->start, inner->limit},
               *bound = is_start ? inner->start : inner->limit;
    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++)
        if (!is_suitable_bound(target, bounds[i], outer->index))
            return (Triangle){0};
    const Polynomial *value = convert_to_polynomial(target->effects, bound),
                     *index = create_monomial(get_index_atom(outer, false));
    gint64 slope, offset;
    if (!is_constant(get_stride(target->effects, value, outer), &slope) || ABS(slope) != 1)
        return (Triangle){0};
    bool may_wrap = type.is_unsigned && !(is_constant(add_polynomials(value, -1, index), &offset) &&
                                          (offset == 0 || offset == 1));
    return may_wrap ? (Triangle){0} : (Triangle){bound, is_start, (int)slope};
}

static const Polynomial *evaluate_at(const Polynomial *polynomial, const Loop *loop,
                                     const Polynomial *value) {
    const Atom *index = get_index_atom(loop, false);
    return add_polynomials(
        polynomial, 1,
        multiply_polynomials(get_coefficient(polynomial, index),
                             add_polynomials(value, -1, create_monomial(index))));
}

/* Sets the least value of the loop's index, or else the greatest. */
static bool set_bound(const Target *target, Loop *loop, bool is_start, const Polynomial *value) {
    if (!is_host_polynomial(target, value))
        return false;
    *(is_start ? &loop->start : &loop->limit) =
        create_expression(add_constant(value, !is_start && !loop->is_inclusive), loop->index->type);
    return true;
}

TriangleHull enclose_triangle(const Target *target, const Loop *outer, const Loop *inner) {
    TriangleHull hull = {{0}, *outer, *inner, find_triangle(target, outer, inner)},
                 refused = {refuse_because(REFUSAL_UNSUPPORTED,
                                           "the bounds of the loop over %s do not form a triangle",
                                           inner->index->name)};
    if (!hull.triangle.bound)
        return refused;
    Bounds rows = get_index_bounds(target->effects, outer),
           columns = get_index_bounds(target->effects, inner);
    bool is_start = hull.triangle.is_start, widens = is_start == (hull.triangle.slope < 0);
    /* The shortest row has one iteration more than `excess`. Empty rows are cut off. */
    const Polynomial **shortest_row = widens ? &rows.low : &rows.high,
                     *excess = evaluate_at(add_polynomials(columns.high, -1, columns.low), outer,
                                           *shortest_row);
    gint64 value;
    if (is_constant(excess, &value) && value < 0) {
        *shortest_row = add_constant(*shortest_row, widens ? -value : value);
        if (!set_bound(target, &hull.outer, widens, *shortest_row))
            return refused;
    } else if (!require_nonnegative(target, NULL, excess, NULL, &hull.preconditions)) {
        return refused;
    }
    bool is_enclosed = set_bound(target, &hull.inner, is_start,
                                 evaluate_at(is_start ? columns.low : columns.high, outer,
                                             widens ? rows.high : rows.low)) &&
                       (!outer->index->type.is_unsigned ||
                        require_nonnegative(target, NULL, add_polynomials(rows.high, -1, rows.low),
                                            NULL, &hull.preconditions));
    return is_enclosed ? hull : refused;
}
