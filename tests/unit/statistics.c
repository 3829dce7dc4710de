#include "analysis/estimate.h"
#include "report/answer.h"
#include "suites.h"

static void add_round(Row *row, double median) {
    const double samples[] = {9 * median, median, median / 2};
    estimate_add_round(row,
                       g_array_append_vals(g_array_new(false, false, sizeof(double)), samples, 3));
}

static void the_interval_is_students_on_the_rounds_medians(void **state) {
    (void)state;
    g_autofree Row *row = row_new();
    add_round(row, exp(-1));
    assert_false(estimate_has_spread(row));
    add_round(row, 1);
    add_round(row, exp(1));
    assert_float_equal(row->time_s, 1, 1e-6);
    assert_float_equal(log(row->time_hi_s), 4.303 / sqrt(3), 1e-6);
    assert_float_equal(estimate_deviation(row), 1, 1e-6);
    assert_int_equal(row->samples, 9);
}

static Row *timed(const char *variant, double size, double seconds, double spread) {
    Row *row = row_new();
    row->kernel = "k", row->status = STATUS_OK, row->tier = TIER_DIRECTIVE, row->rounds = 5;
    row->variant = variant, row->size = size, row->time_s = seconds;
    row->time_lo_s = seconds * (1 - spread), row->time_hi_s = seconds * (1 + spread);
    return row;
}

static void swapping_the_runs_inverts_the_ratio(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int trial = 0; trial < 200; trial++) {
        g_autofree Row *a = timed("a", 1, g_rand_double(random), g_rand_double(random) / 4);
        g_autofree Row *b = timed("b", 1, g_rand_double(random), g_rand_double(random) / 4);
        Interval there = estimate_ratio(a, b, NAN), back = estimate_ratio(b, a, NAN);
        assert_true(there.lo < there.value && there.value < there.hi);
        assert_true(fabs(there.lo * back.hi - 1) < 1e-12);
    }
}

static void ranks_show_ties_and_leave_out_wrong_variants(void **state) {
    (void)state;
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    add(rows, timed("small-only", 10, 0.001, 0));
    add(rows, timed("slow", 100, 2, 0));
    add(rows, timed("second", 100, 1.01, 0.02));
    add(rows, timed("first", 100, 1, 0));
    add(rows, timed("broken", 100, 0.1, 0));
    Row *wrong = timed("broken", 10, NAN, 0);
    wrong->status = STATUS_WRONG;
    add(rows, wrong);

    g_autoptr(GPtrArray) all = rankings_of(rows);
    const Ranking *ranking = all->pdata[0];
    const char *order = "";
    EACH (const Place, place, ranking->places)
        order = text("%s %s%d:%s", order, place->tied ? "=" : "", place->rank, place->row->variant);
    assert_string_equal(order, " =1:first =1:second 3:slow 0:small-only");
    assert_string_equal(((Finding *)answer_findings(ranking)->pdata[0])->sentence,
                        "Best directive: first, 1.00 s at size 100, tied with second.");
}

static void a_busy_machine_is_named(void **state) {
    (void)state;
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    add(rows, timed("a", 1, 1, 0.01));
    add(rows, timed("b", 1, 2, 0.01));
    g_autoptr(GPtrArray) all = rankings_of(rows);
    assert_null(ranking_doubt(all->pdata[0]));
    EACH (Row, row, rows)
        row->queued = 0.5;
    assert_non_null(strstr(ranking_doubt(all->pdata[0]), "waited for a core for 50%"));
    EACH (Row, row, rows)
        row->queued = 0, row->time_hi_s *= 3;
    assert_non_null(strstr(ranking_doubt(all->pdata[0]), "from round to round"));
}

int test_statistics(void) {
    const struct CMUnitTest statistics[] = {
        cmocka_unit_test(the_interval_is_students_on_the_rounds_medians),
        cmocka_unit_test(a_busy_machine_is_named),
        cmocka_unit_test(swapping_the_runs_inverts_the_ratio),
        cmocka_unit_test(ranks_show_ties_and_leave_out_wrong_variants),
    };
    return cmocka_run_group_tests(statistics, NULL, NULL);
}
