/* The work of a region, the cost model, and the search's use of it. */
#include "fake_runner.h"
#include "plan/tuning.h"
#include "source/dataflow/iteration_counts.h"
#include "source/dataflow/work.h"
#include "source/transform/cost_model.h"
#include "sources.h"
#include "suites.h"

#define LOOP(index) "for (int " #index " = 0; " #index " < n; " #index "++) "
#define PRODUCT \
    LOOP(i) \
    "{" LOOP(j) "c[i * n + j] *= 2;" LOOP(k) \
        LOOP(j) "c[i * n + j] += alpha * a[i * n + k] * b[k * n + j]; }"

static const double n = 2048, h100_capacity = 270336;

static const Target *read_target(const char *nest) {
    g_autoptr(GPtrArray) targets = sources_read(
        "model.c",
        text("void run(int n, int m, float alpha, float *a, float *b, float *c, double *d, "
             "int *index) {\n#pragma omp target teams distribute parallel for\n%s\n}\n",
             nest));
    return targets->pdata[0];
}

/* The value of `m` is not known. */
static GArray *list_values(void) {
    return g_array_append_vals(g_array_new(false, false, sizeof(NamedValue)),
                               &(NamedValue){text("n"), n}, 1);
}

static void work_counts_compulsory_operations_and_bytes(void **state) {
    (void)state;
    const double triangle = n * (n + 1) / 2;
    const struct {
        const char *nest;
        double operation_count, byte_count;
    } cases[] = {
        {PRODUCT, 2 * n * n * n + 2 * n * n, 4 * 4 * n * n},
        {LOOP(i) "{ c[i] = 0;" LOOP(j) "c[i] += a[j * n + i]; }", n * n, 4 * (n * n + n)},
        {LOOP(i) "for (int j = i; j < n; j++) d[i * n + j] += a[j];", triangle,
         16 * triangle + 4 * n},
        {LOOP(i) "for (int k = 0; k < 5; k++) c[i] += a[i + k];", 5 * n, 4 * (3 * n + 4)},
        {"for (int i = n / 2; i > 0; i -= 2) c[i] = a[i - 1] + a[i + 1];", n / 4, 2 * n},
        {LOOP(i) "if (a[i] > 0) c[i] = 2 * b[i];", 0, 4 * n},
        {LOOP(i) "c[i] = a[index[i]];", NAN, NAN},
        {LOOP(i) "for (int j = 0; j < m; j++) c[i] += j;", NAN, NAN},
        {LOOP(i) "while (c[i] > 1) c[i] /= 2;", NAN, NAN},
    };
    g_autoptr(GArray) values = list_values();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Work work = count_work(read_target(cases[i].nest), values);
        assert_string_equal(
            text("%s: %.0f %.0f", cases[i].nest, work.operation_count, work.byte_count),
            text("%s: %.0f %.0f", cases[i].nest, cases[i].operation_count, cases[i].byte_count));
    }
}

static double estimate_rewrite_cost(const char *nest, const char *switches) {
    const Rewrite *rewrite = sources_rewrite(read_target(nest), switches);
    g_autoptr(GArray) values = list_values();
    assert_null(rewrite->nest.preconditions.reason);
    return estimate_cost(&rewrite->nest, values, h100_capacity);
}

static void the_cost_model_rules_out_few_or_uncoalesced_threads(void **state) {
    (void)state;
    const char *copy = LOOP(i) LOOP(j) "c[i * n + j] = a[i * n + j];",
               *row_sums = LOOP(i) LOOP(j) "c[i] += a[i * n + j];";
    assert_float_equal(estimate_rewrite_cost(copy, "COLLAPSE=1"), 8 * 33, 0);
    assert_float_equal(estimate_rewrite_cost(copy, "COLLAPSE=2"), 1, 0);
    assert_float_equal(estimate_rewrite_cost(
                           copy, "DIRECTIVE=target teams distribute; INNER_DIRECTIVE=parallel for"),
                       1, 0);
    assert_float_equal(estimate_rewrite_cost(copy, "INTERCHANGE=1"), 33, 0);
    assert_true(estimate_rewrite_cost(PRODUCT, "COLLAPSE=1") > 100);
    assert_float_equal(
        estimate_rewrite_cost(PRODUCT, "SHAPE_DEPTH=16; SHAPE_ROWS=8; SHAPE_COLUMNS=8"), 1, 0);
    assert_true(estimate_rewrite_cost(row_sums, "SHAPE_ROWS=1") > 30);
    assert_true(estimate_rewrite_cost(row_sums, "SHAPE_PARTS=32; SHAPE_ORDERED=1") < 2);
    assert_true(
        isnan(estimate_rewrite_cost("for (int i = 0; i < m; i++) c[i] = 0;", "COLLAPSE=1")));
}

static double get_cost_as_time(const Candidate *candidate, double size) {
    (void)size;
    return 1e-4 * candidate->cost;
}

static bool admit_with_cost(Runner *runner, Candidate *candidate) {
    (void)runner;
    candidate->cost = !strstr(candidate->name, "collapse2") ? 100
                      : strstr(candidate->name, "simd")     ? 1
                                                            : 2;
    return true;
}

static void ignore_row(void *context, Row *row) {
    (void)context, (void)row;
}

static void a_search_tries_the_cheapest_first_and_none_that_is_ruled_out(void **state) {
    (void)state;
    FakeRunner *fake = fake_runner_new(get_cost_as_time, 1);
    fake->runner.admit = admit_with_cost;
    Schedule schedule = schedule_new(&fake->runner, 1);
    Tuning *tuning =
        tuning_new(space_new(sources_toolchain(), REWRITE_DIRECTIVES, (Nest){2, true}, ""), 1);
    g_autoptr(GPtrArray) tunings = g_ptr_array_new();
    add(tunings, tuning);
    tuning_run(&schedule, tunings, false, ignore_row);
    assert_true(g_str_has_prefix(fake->order->str, "|simd-collapse2"));
    assert_true(tuning->attempts->len > 3);
    EACH (const Attempt, attempt, tuning->attempts)
        assert_true(attempt->candidate->cost <= 2);
}

int test_models(void) {
    const struct CMUnitTest models[] = {
        cmocka_unit_test(work_counts_compulsory_operations_and_bytes),
        cmocka_unit_test(the_cost_model_rules_out_few_or_uncoalesced_threads),
        cmocka_unit_test(a_search_tries_the_cheapest_first_and_none_that_is_ruled_out),
    };
    return cmocka_run_group_tests(models, NULL, NULL);
}
