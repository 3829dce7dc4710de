#include "source/ir/polynomial.h"

enum { MAX_TERMS = 48 };
#define MAX_COEFFICIENT (G_GINT64_CONSTANT(1) << 48)

const Atom *intern_atom(const Node *expression, bool is_primed) {
    static GHashTable *atoms[2];
    static guint atom_count;
    GHashTable *table = atoms[is_primed] =
        atoms[is_primed] ? atoms[is_primed] : g_hash_table_new(NULL, NULL);
    /* Codegen copies an atom's text, so only a variable's atom is shared between files. */
    const void *key = get_variable(expression) ? (const void *)expression->symbol
                                               : text("%s%p", get_expression_key(expression),
                                                      (const void *)expression->file);
    if (!g_hash_table_contains(table, key))
        g_hash_table_insert(table, (void *)key, NEW(Atom, expression, is_primed, atom_count++));
    return g_hash_table_lookup(table, key);
}

/* Graded lexicographic order, which polynomial division requires. */
static int compare_terms(const void *first, const void *second) {
    const Term *a = first, *b = second;
    for (int i = 0; a->degree == b->degree && i < a->degree; i++)
        if (a->factors[i] != b->factors[i])
            return a->factors[i]->order < b->factors[i]->order ? -1 : 1;
    return (int)(b->degree - a->degree);
}

/* Equal polynomials share one copy, which bounds the memory of a long analysis. */
static const Polynomial *intern_polynomial(const Term *terms, guint term_count) {
    static GHashTable *polynomials;
    polynomials = polynomials ? polynomials : g_hash_table_new(g_bytes_hash, g_bytes_equal);
    GByteArray *storage = g_byte_array_new();
    g_byte_array_append(storage, (const guint8 *)&(Polynomial){term_count}, sizeof(Polynomial));
    g_byte_array_append(storage, (const guint8 *)terms, term_count * sizeof(Term));
    g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(storage);
    if (!g_hash_table_contains(polynomials, bytes))
        g_hash_table_add(polynomials, g_bytes_ref(bytes));
    return g_bytes_get_data(g_hash_table_lookup(polynomials, bytes), NULL);
}

/* Sorts and merges `terms`, and frees the array. */
static const Polynomial *normalize_terms(GArray *terms) {
    g_array_sort(terms, compare_terms);
    Term *merged = &g_array_index(terms, Term, 0);
    guint count = 0;
    bool is_too_large = false;
    for (guint i = 0; i < terms->len; i++) {
        is_too_large |=
            merged[i].coefficient > MAX_COEFFICIENT || merged[i].coefficient < -MAX_COEFFICIENT;
        if (count && !compare_terms(&merged[count - 1], &merged[i]))
            merged[count - 1].coefficient += merged[i].coefficient;
        else
            merged[count++] = merged[i];
        count -= !merged[count - 1].coefficient;
    }
    const Polynomial *result =
        is_too_large || count > MAX_TERMS ? NULL : intern_polynomial(merged, count);
    g_array_unref(terms);
    return result;
}

static const Polynomial *create_from_term(Term term) {
    return normalize_terms(g_array_append_val(g_array_new(false, false, sizeof term), term));
}

const Polynomial *create_constant(gint64 value) {
    return create_from_term((Term){value});
}

const Polynomial *create_monomial(const Atom *atom) {
    return create_from_term((Term){1, 1, {atom}});
}

/* Saturates on overflow, which normalize_terms then rejects. */
static gint64 multiply_coefficients(gint64 a, gint64 b) {
    gint64 product;
    return __builtin_mul_overflow(a, b, &product) || product > MAX_COEFFICIENT ||
                   product < -MAX_COEFFICIENT
               ? 2 * MAX_COEFFICIENT
               : product;
}

const Polynomial *add_polynomials(const Polynomial *a, gint64 factor, const Polynomial *b) {
    if (!a || !b)
        return NULL;
    GArray *terms =
        g_array_append_vals(g_array_new(false, false, sizeof(Term)), a->terms, a->term_count);
    EACH_TERM (term, b) {
        Term scaled = *term;
        scaled.coefficient = multiply_coefficients(term->coefficient, factor);
        g_array_append_val(terms, scaled);
    }
    return normalize_terms(terms);
}

const Polynomial *add_constant(const Polynomial *polynomial, gint64 value) {
    return add_polynomials(polynomial, 1, create_constant(value));
}

const Polynomial *scale_polynomial(const Polynomial *polynomial, gint64 factor) {
    return add_polynomials(&(Polynomial){0}, factor, polynomial);
}

static Term multiply_terms(const Term *a, const Term *b) {
    Term product = {multiply_coefficients(a->coefficient, b->coefficient)};
    for (int i = 0, j = 0; i < a->degree || j < b->degree;)
        product.factors[product.degree++] =
            j == b->degree || (i < a->degree && a->factors[i]->order < b->factors[j]->order)
                ? a->factors[i++]
                : b->factors[j++];
    return product;
}

const Polynomial *multiply_polynomials(const Polynomial *a, const Polynomial *b) {
    if (!a || !b ||
        (a->term_count && b->term_count && a->terms[0].degree + b->terms[0].degree > MAX_DEGREE))
        return NULL;
    GArray *terms = g_array_new(false, false, sizeof(Term));
    EACH_TERM (left, a)
        EACH_TERM (right, b) {
            Term product = multiply_terms(left, right);
            g_array_append_val(terms, product);
        }
    return normalize_terms(terms);
}

static bool divide_terms(const Term *dividend, const Term *divisor, Term *quotient) {
    *quotient = (Term){dividend->coefficient / divisor->coefficient};
    int matched = 0;
    for (int i = 0; i < dividend->degree; i++)
        if (matched < divisor->degree && dividend->factors[i] == divisor->factors[matched])
            matched++;
        else
            quotient->factors[quotient->degree++] = dividend->factors[i];
    return matched == divisor->degree && !(dividend->coefficient % divisor->coefficient);
}

const Polynomial *divide_polynomials(const Polynomial *dividend, const Polynomial *divisor,
                                     const Polynomial **remainder) {
    const Polynomial *quotient = create_constant(0);
    for (int i = 0; dividend && i < dividend->term_count; i++) {
        Term term;
        if (!divide_terms(&dividend->terms[i], &divisor->terms[0], &term))
            continue;
        const Polynomial *part = create_from_term(term);
        quotient = add_polynomials(quotient, 1, part);
        dividend = add_polynomials(dividend, -1, multiply_polynomials(part, divisor));
        i = -1;
    }
    *remainder = dividend;
    return dividend ? quotient : NULL;
}

const Polynomial *get_coefficient(const Polynomial *polynomial, const Atom *atom) {
    const Polynomial *rest,
        *coefficient = divide_polynomials(polynomial, create_monomial(atom), &rest);
    g_autoptr(GPtrArray) atoms = list_atoms(coefficient);
    return has_item(atoms, atom) ? NULL : coefficient;
}

int get_leading_sign(const Polynomial *polynomial) {
    return polynomial && polynomial->term_count && polynomial->terms[0].coefficient < 0 ? -1 : 1;
}

const Polynomial *map_atoms(const Polynomial *polynomial, AtomMapper *mapper, void *context) {
    if (!polynomial)
        return NULL;
    const Polynomial *sum = create_constant(0);
    EACH_TERM (term, polynomial) {
        const Polynomial *product = create_constant(term->coefficient);
        for (int i = 0; i < term->degree; i++)
            product = multiply_polynomials(product, mapper(term->factors[i], context));
        sum = add_polynomials(sum, 1, product);
    }
    return sum;
}

GPtrArray *list_atoms(const Polynomial *polynomial) {
    GPtrArray *atoms = g_ptr_array_new();
    for (int i = 0; polynomial && i < polynomial->term_count; i++)
        for (int j = 0; j < polynomial->terms[i].degree; j++)
            add_unique(atoms, polynomial->terms[i].factors[j]);
    return atoms;
}

bool is_constant(const Polynomial *polynomial, gint64 *value) {
    if (!polynomial || (polynomial->term_count && polynomial->terms[0].degree))
        return false;
    if (value)
        *value = polynomial->term_count ? polynomial->terms[0].coefficient : 0;
    return true;
}

bool are_polynomials_equal(const Polynomial *a, const Polynomial *b) {
    return a && a == b;
}

/* Returns `right` alone if `left` is null. */
static const Node *create_operation(Operator operation, const Node *left, const Node *right,
                                    Type type) {
    if (!left)
        return right;
    Node *node = CREATE_NODE(NODE_BINARY, left, right);
    node->operation = operation, node->type = type, node->is_exact = true;
    return node;
}

static const Node *create_term_magnitude(const Term *term, Type type) {
    const Node *product = NULL;
    if (!term->degree || ABS(term->coefficient) != 1)
        product = create_literal(ABS(term->coefficient));
    for (int i = 0; i < term->degree; i++)
        product = create_operation(OPERATOR_MULTIPLY, product, term->factors[i]->node, type);
    return product;
}

const Node *create_expression(const Polynomial *polynomial, Type type) {
    const Node *sum = NULL;
    EACH_TERM (term, polynomial)
        if (term->coefficient > 0)
            sum = create_operation(OPERATOR_ADD, sum, create_term_magnitude(term, type), type);
    sum = sum ? sum : create_literal(0);
    EACH_TERM (term, polynomial)
        if (term->coefficient < 0)
            sum = create_operation(OPERATOR_SUBTRACT, sum, create_term_magnitude(term, type), type);
    return sum;
}
