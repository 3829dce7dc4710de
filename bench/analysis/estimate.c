#include "analysis/estimate.h"

/* The 97.5th percentile of Student's t. Fractions of a degree of freedom are dropped, which can
 * only widen an interval. */
static double student_t(double freedom) {
    static const double table[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
    size_t whole = freedom < 1e6 ? (size_t)fmax(freedom + 1e-9, 1) : 1000000;
    return whole <= G_N_ELEMENTS(table) ? table[whole - 1] : 1.96 + 2.4 / ((double)whole - 1);
}

double estimate_median(GArray *values) {
    if (!values->len)
        return NAN;
    g_array_sort(values, compare_doubles);
    return (g_array_index(values, double, (values->len - 1) / 2) +
            g_array_index(values, double, values->len / 2)) /
           2;
}

void estimate_add_round(Row *row, GArray *seconds) {
    row->by_round = row->by_round ? row->by_round : g_ptr_array_new();
    add(row->by_round, seconds);
    double mean = 0, squares = 0;
    row->rounds = row->samples = 0;
    EACH (GArray, round, row->by_round) {
        g_autoptr(GArray) sorted = g_array_copy(round);
        double value = log(estimate_median(sorted)), step = value - mean;
        mean += step / ++row->rounds;
        squares += step * (value - mean);
        row->samples += round->len;
    }
    double freedom = row->rounds - 1;
    double reach = freedom ? student_t(freedom) * sqrt(squares / freedom / row->rounds) : NAN;
    row->mapped_s += exp(mean) - row->time_s;
    row->time_s = exp(mean);
    row->time_lo_s = exp(mean - reach);
    row->time_hi_s = exp(mean + reach);
}

void estimate_add_sample(Row *row, double seconds) {
    estimate_add_round(row, g_array_append_val(g_array_new(false, false, sizeof(double)), seconds));
}

bool estimate_has_spread(const Row *row) {
    return row->time_lo_s > 0 && row->time_hi_s > 0 && !(row->rounds < 2);
}

/* An interval that comes with no count of rounds is taken at its word. */
static double freedom_of(const Row *row) {
    return row->rounds >= 2 ? row->rounds - 1 : INFINITY;
}

/* Of the logarithm of the row's time; 0 for a row without an interval. */
static double standard_error(const Row *row) {
    double width = log(row->time_hi_s / row->time_lo_s);
    return isfinite(width) ? width / 2 / student_t(freedom_of(row)) : 0;
}

double estimate_deviation(const Row *row) {
    return estimate_has_spread(row) ? standard_error(row) * sqrt(row->rounds) : NAN;
}

/* By Welch's method, which does not assume that the two rows are equally steady. */
Interval estimate_ratio(const Row *row, const Row *base, double drift) {
    double value = row->time_s / base->time_s;
    if (isnan(drift) && !(estimate_has_spread(row) && estimate_has_spread(base)))
        return (Interval){value, NAN, NAN};
    double a = pow(standard_error(row), 2), b = pow(standard_error(base), 2);
    double freedom = pow(a + b, 2) / (a * a / freedom_of(row) + b * b / freedom_of(base));
    double reach = hypot(student_t(freedom) * sqrt(a + b), isnan(drift) ? 0 : log1p(drift));
    return (Interval){value, value / exp(reach), value * exp(reach)};
}

Interval estimate_ratio_among(const Row *row, const Row *base, const GPtrArray *peers) {
    double squares = 0, freedom = 0, value = row->time_s / base->time_s;
    EACH (const Row, peer, peers)
        if (row_ok(peer) && peer->rounds >= 2) {
            squares += (peer->rounds - 1) * pow(estimate_deviation(peer), 2);
            freedom += peer->rounds - 1;
        }
    if (!freedom || !estimate_has_spread(row) || !estimate_has_spread(base))
        return (Interval){value, NAN, NAN};
    double reach =
        student_t(freedom) * sqrt(squares / freedom * (1 / row->rounds + 1 / base->rounds));
    return (Interval){value, value / exp(reach), value * exp(reach)};
}

bool estimate_tied(const Row *a, const Row *b) {
    Interval ratio = estimate_ratio(a, b, 0);
    return ratio.lo <= 1 && ratio.hi >= 1;
}
