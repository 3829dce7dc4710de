#include "source/dependence/ranges.h"
#include "source/dependence/host_values.h"
#include "source/dependence/locations.h"

const Atom *get_index_atom(const Loop *loop, bool is_primed) {
    const Node *increment = get_child(loop->statement, 2);
    return intern_atom(get_child(increment, 0), is_primed);
}

/* Returns whether converting `bound` to the index's type certainly keeps its value. */
static bool converts_exactly(const Node *bound, Type index) {
    gint64 value;
    return index.size >= (int)sizeof(int) ||
           (bound->type.size <= index.size && bound->type.is_unsigned == index.is_unsigned) ||
           (bound->kind == NODE_LITERAL && !get_named_value(bound, &value) && value <= G_MAXINT8);
}

Bounds get_index_bounds(const Effects *effects, const Loop *loop) {
    Type index = loop->index->type;
    gint64 step = loop->step_value;
    /* Only a unit step keeps a narrow index from wrapping. A variable step may be negative, and
     * then the loop overflows or runs no iteration. */
    if (index.category != TYPE_INTEGER || !converts_exactly(loop->start, index) ||
        (index.size < (int)sizeof(int) && step != 1) ||
        (index.is_unsigned && loop->is_descending && step != 1))
        return (Bounds){0};
    const Polynomial *start = convert_to_polynomial(effects, loop->start),
                     *limit = convert_to_polynomial(effects, loop->limit);
    if (!loop->is_inclusive)
        limit = add_constant(limit, loop->is_descending ? 1 : -1);
    return loop->is_descending ? (Bounds){limit, start} : (Bounds){start, limit};
}

static bool has_only_invariants(const Polynomial *polynomial, const GPtrArray *loops,
                                guint index_count, guint first) {
    g_autoptr(GPtrArray) atoms = list_atoms(polynomial);
    EACH (const Atom, atom, atoms) {
        bool is_index = false;
        for (guint i = 0; i < index_count; i++)
            is_index |= get_variable(atom->node) == ((const Node *)loops->pdata[i])->loop->index;
        if (!is_index && first < loops->len &&
            !is_invariant(get_effects(loops->pdata[first]), atom->node))
            return false;
    }
    return polynomial;
}

bool follows_from_indices(const Polynomial *polynomial, const GPtrArray *loops, guint first) {
    return has_only_invariants(polynomial, loops, loops->len, first);
}

static bool has_positive_coefficients(const Polynomial *polynomial) {
    EACH_TERM (term, polynomial)
        if (term->coefficient < 0)
            return false;
    return true;
}

static bool add_nonnegative_guard(const Target *target, const Polynomial *polynomial,
                                  Preconditions *preconditions) {
    gint64 value;
    if (is_constant(polynomial, &value))
        return value >= 0;
    if (!is_host_polynomial(target, polynomial))
        return false;
    if (!has_positive_coefficients(polynomial)) {
        require_guard(preconditions, (Guard){GUARD_NONNEGATIVE, polynomial});
        return true;
    }
    /* A sum of products is not negative if no factor is, which makes shorter and fewer guards. */
    g_autoptr(GPtrArray) atoms = list_atoms(polynomial);
    EACH (const Atom, atom, atoms)
        if (!atom->node->type.is_unsigned || atom->node->type.size > 4)
            require_guard(preconditions, (Guard){GUARD_NONNEGATIVE, create_monomial(atom)});
    return true;
}

/* Returns the least value of `polynomial` for the index of the loop at `level`; or null. */
static const Polynomial *minimize_polynomial(const Target *target, const Effects *effects,
                                             const Polynomial *polynomial, const GPtrArray *loops,
                                             guint level, Preconditions *preconditions) {
    const Loop *loop = ((const Node *)loops->pdata[level])->loop;
    const Atom *index = get_index_atom(loop, false);
    const Polynomial *coefficient = get_coefficient(polynomial, index);
    if (!coefficient || !coefficient->term_count)
        return coefficient ? polynomial : NULL;
    int sign = get_leading_sign(coefficient);
    Bounds bounds = get_index_bounds(effects, loop);
    const Polynomial *extreme = sign > 0 ? bounds.low : bounds.high;
    if (!has_only_invariants(extreme, loops, level, level) ||
        !add_nonnegative_guard(target, scale_polynomial(coefficient, sign), preconditions))
        return NULL;
    return add_polynomials(
        polynomial, 1,
        multiply_polynomials(coefficient, add_polynomials(extreme, -1, create_monomial(index))));
}

Bounds find_bounds(const Target *target, const Effects *effects, const Polynomial *polynomial,
                   const GPtrArray *loops, guint first, Preconditions *preconditions) {
    const Polynomial *low = polynomial, *negated_high = scale_polynomial(polynomial, -1);
    for (guint level = loops->len; level-- > first;) {
        low = minimize_polynomial(target, effects, low, loops, level, preconditions);
        negated_high =
            minimize_polynomial(target, effects, negated_high, loops, level, preconditions);
    }
    return has_only_invariants(low, loops, first, first) &&
                   has_only_invariants(negated_high, loops, first, first)
               ? (Bounds){low, scale_polynomial(negated_high, -1)}
               : (Bounds){0};
}

bool require_nonnegative(const Target *target, const Effects *effects, const Polynomial *polynomial,
                         const GPtrArray *loops, Preconditions *preconditions) {
    for (guint level = loops ? loops->len : 0; level-- > 0;)
        polynomial = minimize_polynomial(target, effects, polynomial, loops, level, preconditions);
    return add_nonnegative_guard(target, polynomial, preconditions);
}

bool require_no_wrapping(const Target *target, const Effects *effects, const Access *access,
                         Preconditions *preconditions) {
    if (access->location.wrapping)
        EACH (const Polynomial, value, access->location.wrapping)
            if (!require_nonnegative(target, effects, value, access->loops, preconditions) ||
                !require_nonnegative(target, effects,
                                     add_polynomials(create_constant(G_MAXINT), -1, value),
                                     access->loops, preconditions))
                return false;
    return true;
}

typedef struct {
    const Target *target;
    Preconditions *preconditions;
} Substitution;

static const Polynomial *substitute_constant(const Atom *atom, void *context) {
    const Substitution *substitution = context;
    const Polynomial *monomial = create_monomial(atom);
    gint64 value;
    if (!get_named_value(atom->node, &value) || !is_host_polynomial(substitution->target, monomial))
        return monomial;
    if (substitution->preconditions)
        require_guard(substitution->preconditions, (Guard){GUARD_VALUE, .constant = atom->node});
    return create_constant(value);
}

const Polynomial *substitute_constants(const Target *target, const Polynomial *polynomial,
                                       Preconditions *preconditions) {
    return map_atoms(polynomial, substitute_constant, &(Substitution){target, preconditions});
}

int count_short_trips(const Target *target, const Loop *loop, Preconditions *preconditions) {
    enum { MAX_SHORT_TRIPS = 9 };
    Bounds bounds = get_index_bounds(target->effects, loop);
    gint64 low, high;
    if (loop->step || !is_constant(substitute_constants(target, bounds.low, NULL), &low) ||
        !is_constant(substitute_constants(target, bounds.high, NULL), &high) || high < low ||
        (high - low) / loop->step_value >= MAX_SHORT_TRIPS)
        return 0;
    substitute_constants(target, add_polynomials(bounds.high, -1, bounds.low), preconditions);
    return (int)((high - low) / loop->step_value) + 1;
}
