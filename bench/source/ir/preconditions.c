#include "source/ir/preconditions.h"

const char *const assumption_names[] = {"reassociation", "independence", "no-host-access", NULL};

Preconditions refuse_because(RefusalKind kind, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *reason = keep(g_strdup_vprintf(format, values));
    va_end(values);
    return (Preconditions){kind, valid_text(reason)};
}

static bool are_ranges_equal(AddressRange a, AddressRange b) {
    return get_expression_key(a.base) == get_expression_key(b.base) &&
           (!a.first ||
            (are_polynomials_equal(a.first, b.first) && are_polynomials_equal(a.last, b.last)));
}

static bool implies_guard(const Guard *a, const Guard *b) {
    gint64 slack;
    if (a->kind != b->kind)
        return false;
    switch (a->kind) {
    case GUARD_NONNEGATIVE:
        return is_constant(add_polynomials(b->polynomial, -1, a->polynomial), &slack) && slack >= 0;
    case GUARD_DISJOINT:
        return (are_ranges_equal(a->ranges[0], b->ranges[0]) &&
                are_ranges_equal(a->ranges[1], b->ranges[1])) ||
               (are_ranges_equal(a->ranges[0], b->ranges[1]) &&
                are_ranges_equal(a->ranges[1], b->ranges[0]));
    case GUARD_VALUE:
        return get_expression_key(a->constant) == get_expression_key(b->constant);
    case GUARD_LIMIT_AT_MOST:
        return get_expression_key(a->loop->limit) == get_expression_key(b->loop->limit) &&
               a->maximum <= b->maximum;
    default:
        return a->loop == b->loop && equal(a->expression, b->expression);
    }
}

void require_guard(Preconditions *preconditions, Guard guard) {
    GPtrArray *guards = g_ptr_array_new();
    for (guint i = 0; preconditions->guards && i < preconditions->guards->len; i++) {
        const Guard *known = preconditions->guards->pdata[i];
        if (implies_guard(known, &guard)) {
            g_ptr_array_unref(guards);
            return;
        }
        if (!implies_guard(&guard, known))
            add(guards, known);
    }
    add(guards, g_memdup2(&guard, sizeof guard));
    preconditions->guards = guards;
}

void require_pin(Preconditions *preconditions, const Conditional *conditional) {
    if (!has_item(preconditions->pins, conditional))
        add(preconditions->pins = copy_array(preconditions->pins), conditional);
}

void require_assumption(Preconditions *preconditions, AssumptionKind kind, const char *statement) {
    for (guint i = 0; preconditions->assumptions && i < preconditions->assumptions->len; i++)
        if (equal(((Assumption *)preconditions->assumptions->pdata[i])->statement, statement))
            return;
    add(preconditions->assumptions = copy_array(preconditions->assumptions),
        NEW(Assumption, kind, statement));
}

bool require_all(Preconditions *preconditions, Preconditions more) {
    if (!preconditions->refusal)
        preconditions->refusal = more.refusal, preconditions->reason = more.reason;
    if (more.guards && more.guards != preconditions->guards)
        EACH (const Guard, guard, more.guards)
            require_guard(preconditions, *guard);
    if (more.pins)
        EACH (const Conditional, conditional, more.pins)
            require_pin(preconditions, conditional);
    if (more.assumptions)
        EACH (const Assumption, assumption, more.assumptions)
            require_assumption(preconditions, assumption->kind, assumption->statement);
    return !preconditions->refusal;
}

int get_assumption_kinds(const Preconditions *preconditions) {
    int kinds = 0;
    if (preconditions->assumptions)
        EACH (const Assumption, assumption, preconditions->assumptions)
            kinds |= (int)assumption->kind;
    return kinds;
}

const char *describe_assumptions(const Preconditions *preconditions) {
    g_autoptr(GPtrArray) statements = g_ptr_array_new();
    if (preconditions->assumptions)
        EACH (const Assumption, assumption, preconditions->assumptions)
            add(statements, assumption->statement);
    return join(statements, ", and ");
}

const char *spell_assumption_kinds(int kinds) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (int i = 0; assumption_names[i]; i++)
        if (kinds & 1 << i)
            add(names, assumption_names[i]);
    return join(names, ",");
}
