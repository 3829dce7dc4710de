/* A flat subscript such as i * n + j is not affine, so it is delinearized first. If the difference
 * of two subscripts is S * Q + R and |R| < S, it is zero only where Q and R both are. */
#include "source/dependence/subscripts.h"
#include "source/dependence/integer_set.h"
#include "source/dependence/ranges.h"

typedef struct {
    const Target *target;
    const Effects *effects;
    const Access *accesses[2]; /* the second one's iteration has primed atoms */
    guint level;
    const Effects *loop_effects;
    Preconditions preconditions;
    GPtrArray *equalities, *inequalities;
    bool substitutes_constants, is_inexact;
} DependenceTest;

static bool is_varying(const DependenceTest *test, const Atom *atom) {
    return !is_invariant(test->loop_effects, atom->node);
}

static const Polynomial *prime_atom(const Atom *atom, void *test) {
    return create_monomial(is_varying(test, atom) ? intern_atom(atom->node, true) : atom);
}

/* Returns the polynomial's value in the iteration of the access `side`. */
static const Polynomial *instantiate_polynomial(DependenceTest *test, const Polynomial *polynomial,
                                                int side) {
    if (test->substitutes_constants)
        polynomial = substitute_constants(test->target, polynomial, &test->preconditions);
    return side ? map_atoms(polynomial, prime_atom, test) : polynomial;
}

static bool is_affine(const DependenceTest *test, const Polynomial *polynomial) {
    if (!polynomial)
        return false;
    EACH_TERM (term, polynomial)
        for (int i = 0; i < term->degree; i++)
            if (term->degree > 1 && is_varying(test, term->factors[i]))
                return false;
    return true;
}

/* Returns the distinct invariant coefficients of the varying atoms that are not constants. */
static GPtrArray *list_strides(const DependenceTest *test, const Polynomial *polynomial) {
    GPtrArray *strides = g_ptr_array_new();
    g_autoptr(GPtrArray) atoms = list_atoms(polynomial);
    EACH (const Atom, atom, atoms) {
        const Polynomial *stride =
            is_varying(test, atom) ? get_coefficient(polynomial, atom) : NULL;
        stride = scale_polynomial(stride, get_leading_sign(stride));
        g_autoptr(GPtrArray) factors = list_atoms(stride);
        bool is_new = factors->len;
        EACH (const Atom, factor, factors)
            is_new &= !is_varying(test, factor);
        EACH (const Polynomial, known, strides)
            is_new &= !are_polynomials_equal(known, stride);
        if (is_new)
            add(strides, stride);
    }
    return strides;
}

/* Requires |parts[0] - parts[1]| < stride, where each part ranges over its own access's loops. */
static bool require_remainder_below(DependenceTest *test, const Polynomial *const parts[2],
                                    const Polynomial *stride, Preconditions *preconditions) {
    Bounds bounds[2];
    for (int side = 0; side < 2; side++)
        bounds[side] = find_bounds(test->target, test->effects, parts[side],
                                   test->accesses[side]->loops, test->level, preconditions);
    g_autoptr(GPtrArray) outer_loops = copy_array(test->accesses[0]->loops);
    g_ptr_array_set_size(outer_loops, (int)test->level);
    for (int side = 0; side < 2; side++) {
        const Polynomial *distance = add_polynomials(bounds[side].high, -1, bounds[!side].low);
        const Polynomial *slack = add_polynomials(add_constant(stride, -1), -1, distance);
        gint64 value;
        /* A guard that is false in this build, or for all large sizes, is of no use. */
        bool is_useless = is_constant(substitute_constants(test->target, slack, NULL), &value)
                              ? value < 0
                              : slack && slack->terms[0].degree > stride->terms[0].degree;
        if (is_useless ||
            !require_nonnegative(test->target, test->effects, slack, outer_loops, preconditions))
            return false;
    }
    return true;
}

static guint count_guards(const Preconditions *preconditions) {
    return preconditions->guards ? preconditions->guards->len : 0;
}

/* Adds the constraints under which the two subscripts are equal. */
static void equate_subscripts(DependenceTest *test, const Polynomial *const subscripts[2]) {
    const Polynomial *difference =
        add_polynomials(subscripts[0], -1, instantiate_polynomial(test, subscripts[1], 1));
    if (is_affine(test, difference)) {
        add(test->equalities, difference);
        return;
    }
    g_autoptr(GPtrArray) strides = list_strides(test, difference);
    const Polynomial *best_quotients[2] = {NULL}, *best_remainders[2] = {NULL};
    Preconditions best = {0};
    EACH (const Polynomial, stride, strides) {
        const Polynomial *quotients[2], *remainders[2];
        Preconditions required = test->preconditions;
        for (int side = 0; side < 2; side++)
            quotients[side] = divide_polynomials(subscripts[side], stride, &remainders[side]);
        if (!quotients[0] || !quotients[1] ||
            !require_remainder_below(test, remainders, stride, &required) ||
            (best_quotients[0] && count_guards(&required) >= count_guards(&best)))
            continue;
        for (int side = 0; side < 2; side++)
            best_quotients[side] = quotients[side], best_remainders[side] = remainders[side];
        best = required;
    }
    test->is_inexact |= !best_quotients[0];
    if (!best_quotients[0])
        return;
    test->preconditions = best;
    equate_subscripts(test, best_quotients);
    equate_subscripts(test, best_remainders);
}

/* A bound of the loop at `level` constrains its index only if the bound cannot change meanwhile. */
static bool is_usable_bound(const DependenceTest *test, const Polynomial *polynomial, int side,
                            guint level) {
    return is_affine(test, polynomial) &&
           follows_from_indices(polynomial, test->accesses[side]->loops, MIN(level, test->level));
}

static void constrain_indices(DependenceTest *test, int side) {
    EACH (const Node, statement, test->accesses[side]->loops) {
        const Loop *loop = statement->loop;
        Bounds bounds = get_index_bounds(test->effects, loop);
        const Polynomial *index = create_monomial(get_index_atom(loop, false));
        const Polynomial *margins[] = {add_polynomials(index, -1, bounds.low),
                                       add_polynomials(bounds.high, -1, index)};
        for (int i = 0; i < 2; i++)
            if (is_usable_bound(test, margins[i], side, statement_index))
                add(test->inequalities, instantiate_polynomial(test, margins[i], side));
        const Polynomial *distance = margins[loop->is_descending];
        if (loop->step_value < 2 || statement_index < test->level ||
            !is_usable_bound(test, distance, side, statement_index))
            continue;
        /* The increment stands for the number of steps that have been taken. */
        const Atom *step_count = intern_atom(get_child(loop->statement, 2), side);
        add(test->equalities, add_polynomials(instantiate_polynomial(test, distance, side),
                                              -loop->step_value, create_monomial(step_count)));
    }
}

/* Returns the difference between the two iterations' indices of the first access's loop. */
static const Polynomial *get_distance(const DependenceTest *test, guint level) {
    const Loop *loop = ((const Node *)test->accesses[0]->loops->pdata[level])->loop;
    return add_polynomials(create_monomial(get_index_atom(loop, true)), -1,
                           create_monomial(get_index_atom(loop, false)));
}

static bool has_solution(DependenceTest *test) {
    const Polynomial *distance = get_distance(test, test->level);
    while (g_ptr_array_remove(test->equalities, NULL) ||
           g_ptr_array_remove(test->inequalities, NULL))
        continue;
    bool is_feasible = false;
    for (int sign = -1; sign <= 1 && !is_feasible; sign += 2) {
        add(test->inequalities, add_polynomials(create_constant(-1), sign, distance));
        is_feasible = !is_infeasible(test->equalities, test->inequalities);
        test->inequalities->len--;
    }
    return is_feasible;
}

/* Returns whether the equations so far involve loop indices and nothing else. */
static bool has_only_indices(const DependenceTest *test) {
    EACH (const Polynomial, equality, test->equalities) {
        g_autoptr(GPtrArray) atoms = list_atoms(equality);
        EACH (const Atom, atom, atoms)
            if (!is_varying(test, atom))
                return false;
    }
    return true;
}

/* A conflict between distant iterations needs large bounds, which a run may never have. */
static bool has_near_solution(DependenceTest *test) {
    enum { MAX_DISTANCE = 2 };
    const GPtrArray *loops = test->accesses[0]->loops;
    if (loops != test->accesses[1]->loops)
        return false;
    /* A start or a step that varies may keep the iterations apart, as in a sparse matrix's rows. */
    EACH (const Node, statement, loops) {
        Bounds bounds = get_index_bounds(test->effects, statement->loop);
        bool is_descending = statement->loop->is_descending;
        if (!bounds.low || statement->loop->step ||
            !is_invariant(test->effects,
                          is_descending ? statement->loop->start : statement->loop->limit) ||
            !is_constant(bounds.low, NULL) || (is_descending && statement->loop->step_value != 1))
            return false;
    }
    for (guint level = test->level + 1; level < loops->len; level++)
        add(test->equalities, get_distance(test, level));
    for (int sign = -1; sign <= 1; sign += 2)
        add(test->inequalities,
            add_polynomials(create_constant(MAX_DISTANCE), sign, get_distance(test, test->level)));
    return has_solution(test);
}

static DependenceKind run_test(DependenceTest *test) {
    const GPtrArray *first = test->accesses[0]->location.subscripts,
                    *second = test->accesses[1]->location.subscripts;
    g_autoptr(GPtrArray) equalities = g_ptr_array_new();
    g_autoptr(GPtrArray) inequalities = g_ptr_array_new();
    test->equalities = equalities, test->inequalities = inequalities;
    for (guint i = 0; i < MIN(first->len, second->len); i++) {
        const Polynomial *subscripts[] = {instantiate_polynomial(test, first->pdata[i], 0),
                                          instantiate_polynomial(test, second->pdata[i], 0)};
        for (int side = 0; side < 2; side++)
            test->is_inexact |=
                !follows_from_indices(subscripts[side], test->accesses[side]->loops, test->level);
        equate_subscripts(test, subscripts);
    }
    bool is_certain = has_only_indices(test) && !test->preconditions.guards;
    constrain_indices(test, 0), constrain_indices(test, 1);
    return !has_solution(test)                     ? DEPENDENCE_NONE
           : test->is_inexact                      ? DEPENDENCE_UNKNOWN
           : is_certain && has_near_solution(test) ? DEPENDENCE_CERTAIN
                                                   : DEPENDENCE_POSSIBLE;
}

DependenceKind test_subscripts(const Target *target, const Effects *effects, const Access *a,
                               const Access *b, guint level, Preconditions *preconditions) {
    Preconditions required = {0};
    const Effects *loop_effects = get_effects(a->loops->pdata[level]);
    if (!a->location.subscripts || !b->location.subscripts ||
        !(a->location.variable || a->location.is_referent ||
          is_invariant(loop_effects, a->location.base)) ||
        !require_no_wrapping(target, effects, a, &required) ||
        !require_no_wrapping(target, effects, b, &required))
        return DEPENDENCE_UNKNOWN;
    DependenceTest symbolic = {target, effects, {a, b}, level, loop_effects, required},
                   numeric = symbolic;
    numeric.substitutes_constants = true;
    DependenceKind kind = run_test(&symbolic);
    if (kind && run_test(&numeric))
        return kind;
    require_all(preconditions, kind ? numeric.preconditions : symbolic.preconditions);
    return DEPENDENCE_NONE;
}
