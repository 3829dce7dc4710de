#include "source/codegen/guards.h"
#include "source/codegen/loop_bounds.h"
#include "source/frontend/lexer.h"
#include "source/frontend/preprocessor.h"
#include "source/frontend/type_names.h"

static const char *print_atom(Printer *printer, const Atom *atom) {
    return get_variable(atom->node) ? print_variable(printer, atom->node->symbol)
                                    : print_operand(printer, atom->node);
}

/* Evaluates in `long long`, unless `is_alone` and the term is one signed integer. */
static const char *print_term(Printer *printer, const Term *term, bool is_alone) {
    g_autoptr(GPtrArray) factors = g_ptr_array_new();
    gint64 magnitude = ABS(term->coefficient);
    for (int i = 0; i < term->degree; i++) {
        Type type = term->factors[i]->node->type;
        bool is_safe = type.category == TYPE_INTEGER &&
                       term->factors[i]->node->kind != NODE_CONSTANT &&
                       (type.size < 8 ? i || (is_alone && term->degree == 1 && magnitude == 1)
                                      : !type.is_unsigned);
        add(factors,
            text("%s%s", is_safe ? "" : "(long long)", print_atom(printer, term->factors[i])));
    }
    if (magnitude != 1 || !term->degree)
        add(factors, text("%" G_GINT64_FORMAT, magnitude));
    return join(factors, " * ");
}

/* Returns the sum of the magnitudes of the terms whose sign is `sign`. */
static const char *print_terms(Printer *printer, const Polynomial *polynomial, int sign,
                               const char *separator, bool is_alone) {
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    EACH_TERM (term, polynomial)
        if (term->coefficient * sign > 0)
            add(terms, print_term(printer, term, is_alone));
    return join(terms, separator);
}

static const char *print_nonnegative(Printer *printer, const Polynomial *polynomial) {
    bool has_one_variable = polynomial->term_count == 1 ||
                            (polynomial->term_count == 2 && !polynomial->terms[1].degree &&
                             polynomial->terms[1].coefficient < 0);
    const char *left = print_terms(printer, polynomial, 1, " + ", has_one_variable),
               *right = print_terms(printer, polynomial, -1, " + ", has_one_variable);
    return text("%s >= %s", *left ? left : "0", *right ? right : "0");
}

static const char *print_address(Printer *printer, const AddressRange *range, bool is_end) {
    const char *name = print_variable(printer, range->base->symbol);
    if (!range->first)
        return text(is_end ? "(uintptr_t)(&%s + 1)" : "(uintptr_t)&%s", name);
    const Polynomial *offset = is_end ? add_constant(range->last, 1) : range->first;
    const char *added = print_terms(printer, offset, 1, " + ", true),
               *subtracted = print_terms(printer, offset, -1, " - ", true);
    const char *sum =
        text("%s%s%s%s%s", name, *added ? " + " : "", added, *subtracted ? " - " : "", subtracted);
    return text(offset->term_count ? "(uintptr_t)(%s)" : "(uintptr_t)%s", sum);
}

static const char *print_step_test(Printer *printer, const Loop *loop) {
    return text("%s > 0", print_operand(printer, loop->step));
}

static const char *print_guard(Printer *printer, const Guard *guard) {
    gint64 value;
    switch (guard->kind) {
    case GUARD_NONNEGATIVE:
        return print_nonnegative(printer, guard->polynomial);
    case GUARD_DISJOINT:
        return text("(%s <= %s || %s <= %s)", print_address(printer, &guard->ranges[0], true),
                    print_address(printer, &guard->ranges[1], false),
                    print_address(printer, &guard->ranges[1], true),
                    print_address(printer, &guard->ranges[0], false));
    case GUARD_VALUE:
        get_named_value(guard->constant, &value);
        return text("%s == %" G_GINT64_FORMAT, print_atom(printer, &(Atom){guard->constant}),
                    value);
    case GUARD_LOOP_RUNS:
        return guard->loop->start->kind == NODE_LITERAL &&
                       guard->loop->limit->kind == NODE_LITERAL &&
                       (guard->loop->start->value - guard->loop->limit->value) *
                               (guard->loop->is_descending ? 1 : -1) >
                           0
                   ? NULL
                   : print_loop_runs(printer, guard->loop);
    case GUARD_POSITIVE_STEP:
        return print_step_test(printer, guard->loop);
    case GUARD_LIMIT_AT_MOST:
        return text("%s <= %d", print_operand(printer, guard->loop->limit), guard->maximum);
    default:
        return guard->expression;
    }
}

/* Twice the number of threads must fit 32 bits, because the runtime adds a stride to the last. */
static void add_launch_tests(Printer *printer, const Launch *launch, GPtrArray *tests) {
    g_autoptr(GPtrArray) extents = g_ptr_array_new();
    EACH (const Loop, loop, launch->loops) {
        const ThreadAxis *axis = loop == launch->rows.loop      ? &launch->rows
                                 : loop == launch->columns.loop ? &launch->columns
                                                                : NULL;
        int reach = axis ? axis->iteration_count * axis->thread_count : 1;
        const char *limit = print_operand(printer, loop->limit);
        add(extents, text("(%s)", print_loop_distance(printer, loop, text("%d.0", reach))));
        if (loop->step)
            add_unique(tests, print_step_test(printer, loop));
        if (loop->index->type.size < (int)sizeof(int))
            add_unique(tests,
                       text("(%s)%s == %s", spell_variable_type(printer->target, loop->index),
                            limit, limit));
        if (launch->tiles && reach > 1)
            add_unique(tests, text("%s >= %d", print_loop_distance(printer, loop, ""),
                                   reach - loop->is_inclusive));
    }
    add_unique(tests, text("%s < %s", join(extents, " * "),
                           launch->total_count ? text("%d", launch->total_count / 2) : "2e9"));
}

GPtrArray *list_guard_tests(Printer *printer) {
    const Preconditions *preconditions = &printer->nest->preconditions;
    GPtrArray *tests = g_ptr_array_new();
    /* The tests of the loops come first, since the others may assume that the loops run. */
    for (int is_loop_test = 1; preconditions->guards && is_loop_test >= 0; is_loop_test--)
        EACH (const Guard, guard, preconditions->guards)
            if ((guard->kind == GUARD_LOOP_RUNS) == is_loop_test && print_guard(printer, guard))
                add_unique(tests, text("%s", print_guard(printer, guard)));
    /* `0 < n` implies both of these. */
    EACH (const char, test, tests)
        if (g_str_has_prefix(test, "0 < ")) {
            g_ptr_array_remove(tests, (void *)text("%s >= 0", test + strlen("0 < ")));
            g_ptr_array_remove(tests, (void *)text("%s >= 1", test + strlen("0 < ")));
        }
    if (printer->nest->kernels)
        EACH (const LoopNest, kernel, printer->nest->kernels)
            add_launch_tests(printer, &kernel->launch, tests);
    return tests;
}

bool compares_addresses(const Preconditions *preconditions) {
    if (preconditions->guards)
        EACH (const Guard, guard, preconditions->guards)
            if (guard->kind == GUARD_DISJOINT)
                return true;
    return false;
}

static const char *print_condition(const char *condition, bool is_negated) {
    g_autoptr(GArray) tokens = tokenize(condition);
    guint first = token_is(tokens, 0, "!");
    bool is_primary =
        tokens->len == first + 1 || (token_is(tokens, first, "defined") &&
                                     find_closing_bracket(tokens, first + 1) + 1 == tokens->len);
    if (!is_primary)
        return text(is_negated ? "!(%s)" : "(%s)", condition);
    return text("%s%s", is_negated != first ? "!" : "", join_tokens(tokens, first, tokens->len));
}

GPtrArray *list_pin_tests(const LoopNest *nest, guint offset) {
    GPtrArray *tests = g_ptr_array_new();
    if (nest->preconditions.pins)
        EACH (const Conditional, conditional, nest->preconditions.pins) {
            int active = conditional->active_branch;
            if (conditional->file == nest->target->file && active >= 0 &&
                find_branch(conditional, offset) == active)
                continue;
            EACH (const char, condition, conditional->conditions)
                if (condition && (active < 0 || (int)condition_index <= active))
                    add_unique(tests, print_condition(condition, (int)condition_index != active));
        }
    return tests;
}

const char *describe_assumption_comment(const Preconditions *preconditions) {
    return text("Assumes that %s (ASSUME=%s).", describe_assumptions(preconditions),
                spell_assumption_kinds(get_assumption_kinds(preconditions)));
}
