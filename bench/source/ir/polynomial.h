/* Polynomials with integer coefficients, for subscripts, loop bounds and guards. */
#ifndef POLYNOMIAL_H
#define POLYNOMIAL_H

#include "source/ir/node.h"

/* An indeterminate: a variable, a named constant, or an expression that is not a polynomial. */
typedef struct {
    const Node *node;
    bool is_primed; /* it stands for the value in a second iteration */
    guint order;    /* gives terms a deterministic order */
} Atom;

enum { MAX_DEGREE = 5 };

typedef struct {
    gint64 coefficient;
    gint64 degree; /* as wide as its neighbours, so that a term has no padding */
    const Atom *factors[MAX_DEGREE];
} Term;

/* The terms are ordered by descending degree, and none is zero. A null polynomial stands for a
 * result that is unknown or too large, and every operation propagates it. */
typedef struct {
    gint64 term_count;
    Term terms[];
} Polynomial;

#define EACH_TERM(term, polynomial) \
    for (const Term *term = (polynomial)->terms; \
         term < (polynomial)->terms + (polynomial)->term_count; term++)

/* Returns the one atom for expressions of this structure. */
const Atom *intern_atom(const Node *expression, bool is_primed);

const Polynomial *create_constant(gint64 value);
const Polynomial *create_monomial(const Atom *atom);

/* Returns a + factor * b. */
const Polynomial *add_polynomials(const Polynomial *a, gint64 factor, const Polynomial *b);
const Polynomial *add_constant(const Polynomial *polynomial, gint64 value);
const Polynomial *scale_polynomial(const Polynomial *polynomial, gint64 factor);
const Polynomial *multiply_polynomials(const Polynomial *a, const Polynomial *b);

/* Returns q, and stores r, such that dividend = q * divisor + r and the divisor's leading term
 * divides no term of r. */
const Polynomial *divide_polynomials(const Polynomial *dividend, const Polynomial *divisor,
                                     const Polynomial **remainder);

/* Returns c such that polynomial = c * atom + rest; null if it is not linear in `atom`. */
const Polynomial *get_coefficient(const Polynomial *polynomial, const Atom *atom);

/* Returns the sign of the leading coefficient; 1 for zero. */
int get_leading_sign(const Polynomial *polynomial);

/* Returns the atom's replacement, or the atom's own monomial. */
typedef const Polynomial *AtomMapper(const Atom *atom, void *context);
const Polynomial *map_atoms(const Polynomial *polynomial, AtomMapper *mapper, void *context);

/* Returns the distinct atoms. The caller frees the array. */
GPtrArray *list_atoms(const Polynomial *polynomial);

/* Returns an expression of `type` that computes `polynomial`, which is not null. */
const Node *create_expression(const Polynomial *polynomial, Type type);

/* `value` may be null. */
bool is_constant(const Polynomial *polynomial, gint64 *value);
bool are_polynomials_equal(const Polynomial *a, const Polynomial *b);

#endif
