#include "source/dependence/integer_set.h"

#include <isl/ctx.h>
#include <isl/mat.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

enum { MAX_OPERATIONS = 200000 };

/* Column 0 is the constant, and each distinct monomial has a further column. */
static int find_column(GPtrArray *monomials, const Term *term) {
    if (!term->degree)
        return 0;
    EACH (const Term, known, monomials) {
        bool is_same = known->degree == term->degree;
        for (int i = 0; is_same && i < term->degree; i++)
            is_same = known->factors[i] == term->factors[i];
        if (is_same)
            return (int)known_index + 1;
    }
    add(monomials, term);
    return (int)monomials->len;
}

static isl_mat *create_matrix(isl_ctx *context, const GPtrArray *rows, GPtrArray *monomials) {
    isl_mat *matrix =
        isl_mat_add_zero_rows(isl_mat_alloc(context, 0, monomials->len + 1), rows->len);
    EACH (const Polynomial, row, rows)
        EACH_TERM (term, row)
            matrix = isl_mat_set_element_val(matrix, (int)row_index, find_column(monomials, term),
                                             isl_val_int_from_si(context, term->coefficient));
    return matrix;
}

bool is_infeasible(const GPtrArray *equalities, const GPtrArray *inequalities) {
    static isl_ctx *context;
    if (!context) {
        context = isl_ctx_alloc();
        isl_options_set_on_error(context, ISL_ON_ERROR_CONTINUE);
        isl_ctx_set_max_operations(context, MAX_OPERATIONS);
    }
    isl_ctx_reset_operations(context);
    g_autoptr(GPtrArray) monomials = g_ptr_array_new();
    for (int i = 0; i < 2; i++)
        EACH (const Polynomial, row, i ? inequalities : equalities)
            EACH_TERM (term, row)
                find_column(monomials, term);
    isl_basic_set *set = isl_basic_set_from_constraint_matrices(
        isl_space_set_alloc(context, 0, monomials->len),
        create_matrix(context, equalities, monomials),
        create_matrix(context, inequalities, monomials), isl_dim_cst, isl_dim_param, isl_dim_set,
        isl_dim_div);
    bool is_empty = isl_basic_set_is_empty(set) == isl_bool_true;
    isl_basic_set_free(set);
    return is_empty;
}
