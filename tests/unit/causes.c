/* The causes that only a GPU has, given rows that no run made; and what a source shows. */
#include "analysis/causes.h"
#include "source/dataflow/traits.h"
#include "sources.h"
#include "suites.h"

static const Setup card = {.device_threads = 270336,
                           .device_cache = 50e6,
                           .limit_gbps = 3000,
                           .limit_fp32_gflops = 60000,
                           .empty_region_s = 10e-6};

/* One region that fills the card, and moves 3 GB at a tenth of the bandwidth. */
static Row *slow_row(void) {
    Row *row = row_new();
    row->status = STATUS_OK, row->tier = TIER_DIRECTIVE, row->target = "sm_90";
    row->time_s = 0.01, row->bytes = 3e9, row->flops = 1e9, row->regions = 1;
    row->limit_gbps = card.limit_gbps, row->limit_gflops = card.limit_fp32_gflops;
    row->by_region = g_ptr_array_new();
    add(row->by_region, NEW(Region, "a.c:7", "target teams distribute parallel for", .calls = 1,
                            .time_s = row->time_s, .teams = 3200, .threads = 128, .registers = 32));
    return row;
}

static void expect_on(const Setup *setup, Row *row, Cause cause, const char *evidence) {
    causes_explain(row, NULL, setup);
    assert_string_equal(cause_names[row->cause], cause_names[cause]);
    if (!strstr(row->why, evidence))
        fail_msg("`%s` does not say `%s`", row->why, evidence);
}

/* The slow row, after some statements about `row` and `region`. */
#define EXPECT(cause, evidence, ...) \
    do { \
        Row *row = slow_row(); \
        Region *region = row->by_region->pdata[0]; \
        (void)region, __VA_ARGS__; \
        expect_on(&card, row, cause, evidence); \
    } while (0)

static void no_cause_is_invented(void **state) {
    (void)state;
    expect_on(&card, slow_row(), CAUSE_NOT_FOUND, "10% of memory bandwidth");
    EXPECT(CAUSE_NEAR_THE_LIMIT, "90% of memory bandwidth", row->bytes *= 9,
           region->traits = NEW(Traits, .math = "sinf", .math_calls = 1));
    EXPECT(CAUSE_NOT_FOUND, "60% of", row->bytes *= 6, region->registers = 200);
    EXPECT(CAUSE_LIBRARY, "the baseline", row->tier = TIER_BASELINE, row->regions = NAN);
    EXPECT(CAUSE_NOT_FOUND, "10% of", row->regions = region->teams = region->threads = NAN);
}

static void the_launch_shape_is_evidence(void **state) {
    (void)state;
    EXPECT(CAUSE_SERIAL, "one thread", region->teams = region->threads = 1);
    EXPECT(CAUSE_ONE_THREAD_A_TEAM, "3,200 teams of 1 thread", region->threads = 1);
    EXPECT(CAUSE_FEW_THREADS, "8 teams of 32 threads on a GPU that holds 270,336",
           region->teams = 8, region->threads = 32);
    EXPECT(CAUSE_CLAUSE_NOT_HONOURED, "asked for 4096 x 512, got 16 x 32", region->teams = 16,
           region->threads = 32,
           region->directive = "target teams loop num_teams(4096) thread_limit(512)");
}

static void one_team_does_not_fill_a_card_of_unknown_size(void **state) {
    (void)state;
    Setup unknown = card;
    unknown.device_threads = 0;
    Row *row = slow_row();
    Region *region = row->by_region->pdata[0];
    row->target = "gfx90a", region->teams = 1, region->threads = 256;
    expect_on(&unknown, row, CAUSE_FEW_THREADS, "1 team of 256 threads");
}

static void the_assembler_s_figures_are_evidence(void **state) {
    (void)state;
    EXPECT(CAUSE_SPILLS, "local memory", region->local_bytes = 4096);
    EXPECT(CAUSE_OCCUPANCY, "200 registers", region->registers = 200);
    EXPECT(CAUSE_OCCUPANCY, "team memory", region->shared_bytes = 48000);
}

static void the_weightier_of_two_suspects_is_named(void **state) {
    (void)state;
    Traits *strided = NEW(Traits, .strided = "a[i * n + j]", .stride = "n elements", .loads = 1);
    EXPECT(CAUSE_FEW_LOADS, "2 loads", region->traits = NEW(Traits, .loads = 2));
    EXPECT(CAUSE_NO_REUSE, "of weight",
           region->traits = NEW(Traits, .reloaded = "weight", .loads = 50));
    EXPECT(CAUSE_UNCOALESCED, "n elements apart in `a[i * n + j]`", region->traits = strided);
    EXPECT(CAUSE_FEW_THREADS, "8 teams", region->traits = strided, region->teams = 8);
}

static void a_short_row_is_blamed_on_its_launch(void **state) {
    (void)state;
    EXPECT(CAUSE_LAUNCH, "1 region, and", row->time_s = region->time_s = 20e-6, row->bytes = 3e6,
           row->flops = 1e6);
    EXPECT(CAUSE_LAUNCH, "next to no work", row->time_s = region->time_s = 100e-6, row->bytes = 16,
           row->flops = 2);
    EXPECT(CAUSE_NOT_FOUND, "1% of", row->time_s = region->time_s = 100e-6, row->bytes = 3e6,
           row->flops = 1e6);
}

static void a_cpu_s_causes_are_not_given_to_a_gpu(void **state) {
    (void)state;
    Traits *sum = NEW(Traits, .sum = "total", .summed_over = "k", .long_loop = true);
    EXPECT(CAUSE_NOT_FOUND, "", region->traits = sum);
    EXPECT(CAUSE_ORDERED_SUM, "addition to total", region->traits = sum, row->target = "cpu",
           region->teams = 2112);
    EXPECT(CAUSE_NOT_FOUND, "", region->traits = sum, row->target = "cpu", region->teams = 2112,
           row->flags = "-O3 -ffast-math");
    EXPECT(CAUSE_INDEX_DIVISION, "`collapse`", region->traits = NEW(Traits, .brief = true),
           row->target = "cpu", region->teams = 2112,
           region->directive = "target teams loop collapse(2)");
}

static const char *or_none(const char *name) {
    return name ? name : "";
}

static void the_source_shows_shared_loads_strides_and_sums(void **state) {
    (void)state;
    static const struct {
        const char *loop, *reloaded, *strided, *sum;
    } rows[] = {
        {"for (int k = 0; k < n; k++) s += a[k];", "a", "", "s"},
        {"for (int k = 0; k < n; k++) for (int m = k; m < n; m++) s += a[m];", "a", "", "s"},
        {"for (int k = 0; k < n; k++) s += a[i * n + k];", "", "a", "s"},
        {"for (int k = start[i]; k < start[i + 1]; k++) s += a[k];", "", "a", "s"},
        {"int low = start[i]; for (int k = low; k < low + 9; k++) { int at = k; s += a[at]; }", "",
         "a", "s"},
        {"for (int k = n * i / 8; k < n; k++) s += a[k];", "", "", "s"},
        {"int at = i; at *= n; for (int k = 0; k < n; k++) s += a[at + k];", "", "", "s"},
        {"int first = i; first *= n; for (int k = first; k < n * n; k++) s += a[k];", "", "", "s"},
        {"\n#pragma omp simd reduction(+ : s)\nfor (int k = 0; k < n; k++) s += k;", "", "", ""},
        {"for (int k = 0; k < n; k++) { double t = k; t += 1; s = t; }", "", "", ""},
        {"for (int k = 0; k < n; k++) y[i * n + k] += 1;", "", "y", ""},
        {"s = a[start[i]]; for (int k = 0; k < n; k++) s *= 2;", "", "", ""},
        {"s += a[i];", "", "", ""},
        {"for (int k = 0; k < 5; k++) s += a[k] * a[i + k];", "a", "", ""},
    };
    const char *code = "";
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        code = text("%svoid f%zu(int n, int *start, double *a, double *y) {\n"
                    "#pragma omp target teams distribute parallel for\n"
                    "for (int i = 0; i < n; i++) { double s = 0; %s y[i] = s; } }\n",
                    code, i, rows[i].loop);
    g_autoptr(GPtrArray) targets = sources_read("loads.c", code);
    assert_int_equal(targets->len, G_N_ELEMENTS(rows));
    EACH (const Target, target, targets) {
        const Traits *traits = find_traits(target, "", true);
        bool five = strstr(rows[target_index].loop, "k < 5");
        assert_int_equal(traits->brief, five || !strstr(rows[target_index].loop, "for"));
        assert_true(five ? traits->loads == 10 : traits->loads <= 3);
        if (!equal(or_none(traits->reloaded), rows[target_index].reloaded) ||
            !equal(or_none(traits->strided), rows[target_index].strided) ||
            !equal(or_none(traits->sum), rows[target_index].sum))
            fail_msg("%s", rows[target_index].loop);
    }
}

static void threads_that_choose_their_own_elements_are_not_called_uncoalesced(void **state) {
    (void)state;
    g_autoptr(GPtrArray) targets = sources_read(
        "own.c", "int omp_get_thread_num(void);\nvoid f(int n, double *a, double *y) {\n"
                 "#pragma omp target teams\n#pragma omp parallel\n"
                 "{ int t = omp_get_thread_num();\n"
                 "for (int k = 0; k < n; k++) y[t] += a[k * n + t]; } }\n");
    const Traits *traits = find_traits(targets->pdata[0], "target teams; parallel", true);
    assert_null(traits->strided);
    assert_int_equal(traits->loads, 0);
    assert_string_equal(find_traits(targets->pdata[0], "target teams; parallel", false)->strided,
                        "a");
}

int test_causes(void) {
    const struct CMUnitTest causes[] = {
        cmocka_unit_test(no_cause_is_invented),
        cmocka_unit_test(the_launch_shape_is_evidence),
        cmocka_unit_test(one_team_does_not_fill_a_card_of_unknown_size),
        cmocka_unit_test(the_assembler_s_figures_are_evidence),
        cmocka_unit_test(the_weightier_of_two_suspects_is_named),
        cmocka_unit_test(a_short_row_is_blamed_on_its_launch),
        cmocka_unit_test(a_cpu_s_causes_are_not_given_to_a_gpu),
        cmocka_unit_test(the_source_shows_shared_loads_strides_and_sums),
        cmocka_unit_test(threads_that_choose_their_own_elements_are_not_called_uncoalesced),
    };
    return cmocka_run_group_tests(causes, NULL, NULL);
}
