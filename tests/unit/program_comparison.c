/* How `compare` matches a program's regions across edits, and judges its totals. */
#include "analysis/comparison.h"
#include "results/totals.h"
#include "run/construct_identity.h"
#include "source/codegen/edit.h"
#include "source/dataflow/targets.h"
#include "source/transform/fuse_regions.h"
#include "sources.h"
#include "suites.h"

enum { ROUND_COUNT = 5 };
static const double threshold = 0.03;
static const RoundTotals baseline = {2, 0.5, 0.1, 140e6, 70e6, 1};

#define LOOP(clauses, body) \
    "#pragma omp target teams distribute parallel for" clauses "\n" \
    "for (int i = 0; i < n; i++) " body "\n"
#define FUNCTION(name, regions) "void " name "(int n) {\n" regions "}\n"
#define SCALE LOOP("", "a[i] *= 2;")
#define SHIFT LOOP("", "a[i] += 1;")
#define COPY LOOP("", "b[i] = a[i];")

/* Returns the factor by which round `index` deviates. */
static double get_jitter(int index) {
    return 1 + 0.002 * (index - ROUND_COUNT / 2.0);
}

static Side create_side(RoundTotals totals, int round_count) {
    Side side = {g_ptr_array_new(), .totals = g_ptr_array_new()};
    fields_clear(setup_fields, &side.setup);
    for (int i = 0; i < round_count; i++)
        add(side.totals, NEW(RoundTotals, totals.program_s * get_jitter(i),
                             totals.kernel_s * get_jitter(i), totals.transfer_s * get_jitter(i),
                             totals.bytes_to_device, totals.bytes_from_device, totals.finished));
    return side;
}

static Row *add_construct(Side *side, ConstructIdentity identity, double seconds) {
    Row *row = row_new();
    row->program = "p.c", row->kernel = identity.region, row->variant = "original";
    row->size = row->regions = 1, row->status = STATUS_OK;
    row->identity = g_memdup2(&identity, sizeof identity);
    for (int i = 0; i < ROUND_COUNT; i++)
        estimate_add_sample(row, seconds * get_jitter(i));
    add(side->rows, row);
    return row;
}

static GPtrArray *read_targets(const char *functions) {
    return sources_read("p.c", text("float a[4096], b[4096], c[64][64];\n%s", functions));
}

/* Returns a run in which each region takes 1 ms, and the last `unreached_count` do not run. */
static Side profile_targets(const GPtrArray *targets, guint unreached_count) {
    Side side = create_side(baseline, ROUND_COUNT);
    g_autoptr(GPtrArray) unreached = copy_array(targets);
    g_ptr_array_remove_range(unreached, 0, targets->len - unreached_count);
    EACH (const Target, target, targets)
        if (!has_item(unreached, target)) {
            Row *row = add_construct(&side, identify_region(target->name, target, unreached), 1e-3);
            row->source_id = compute_source_id(target);
            row->directive = describe_directives(target);
        }
    return side;
}

static void drop_identities(Side *side) {
    EACH (Row, row, side->rows)
        *(ConstructIdentity *)row->identity =
            create_construct_identity(row->kernel, row->identity->kind);
}

/* Returns the lines of the matched regions, as "OLD=NEW ...". */
static const char *describe_pairs(const Side *old, const Side *new) {
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    Comparison comparison = comparison_of(old, new, threshold, NAN);
    EACH (const Pair, pair, comparison.timed)
        add(pairs, replace(text("%s=%s", pair->old->kernel, pair->new->kernel), "p.c:", ""));
    return join(pairs, " ");
}

static void regions_are_matched_across_edits(void **state) {
    (void)state;
    const struct {
        const char *source, *expected, *expected_without_identities;
    } cases[] = {
        {"\n" FUNCTION("f", SCALE COPY), "3=4 5=6", "3=4 5=6"},
        {FUNCTION("f", SHIFT SCALE COPY), "3=5 5=7", "3=5 5=7"},
        {FUNCTION("f", COPY), "5=3", "5=3"},
        {FUNCTION("f", COPY SCALE), "5=3 3=5", "5=3 3=5"},
        {FUNCTION("f", COPY SHIFT), "5=3", "5=3"},
        {FUNCTION("g", SCALE) FUNCTION("f", SCALE COPY), "3=7 5=9", "5=9"},
        {FUNCTION("renamed", SCALE COPY), "3=3 5=5", "3=3 5=5"},
        {FUNCTION("f", SHIFT LOOP(" simd", "a[i]*=2;") COPY), "3=5 5=7", "3=3 5=7"},
        {FUNCTION("f", LOOP("", "b[i] = 0;") LOOP("", "a[i] *= 3;") COPY), "3=5 5=7", "5=7"},
        {FUNCTION("f", LOOP("", "b[i] = 0;") COPY), "5=5", "3=3 5=5"},
    };
    const GPtrArray *targets = read_targets(FUNCTION("f", SCALE COPY));
    Side old = profile_targets(targets, 0), legacy = profile_targets(targets, 0);
    drop_identities(&legacy);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Side new = profile_targets(read_targets(cases[i].source), 0);
        assert_string_equal(describe_pairs(&old, &new), cases[i].expected);
        assert_string_equal(describe_pairs(&legacy, &new), cases[i].expected_without_identities);
    }
}

/* Returns the run of the program in which `target` is patched, and the user's regions never run. */
static Side profile_patched(const Target *target, guint replaced_count) {
    const Rewrite *rewrite = sources_rewrite(target, "SHAPE_COLUMNS=4; ON_CPU");
    assert_non_null(rewrite->condition);
    return profile_targets(sources_read("p.c", edit_file(target->file, rewrite->edits)),
                           replaced_count);
}

/* Asserts that all rows of both runs form one pair, whose ratio is `expected_ratio`. */
static void assert_single_pair(const Side *old, const Side *new, double expected_ratio) {
    Comparison comparison = comparison_of(old, new, threshold, NAN);
    assert_int_equal(comparison.only_old->len + comparison.only_new->len, 0);
    assert_int_equal(comparison.timed->len, 1);
    Interval ratio = ((const Pair *)comparison.timed->pdata[0])->ratio;
    assert_true(ratio.lo < expected_ratio && expected_ratio < ratio.hi &&
                ratio.hi < 1.02 * ratio.lo);
}

static void a_patched_region_is_matched_with_the_loop_that_it_replaces(void **state) {
    (void)state;
    const GPtrArray *targets = read_targets(FUNCTION("f", COPY));
    Side old = profile_targets(targets, 0), new = profile_patched(targets->pdata[0], 1);
    const Row *original = old.rows->pdata[0], *patched = new.rows->pdata[0];
    assert_non_null(strstr(patched->identity->fallback_ids, original->source_id));
    assert_single_pair(&old, &new, 1);
    drop_identities(&old);
    assert_single_pair(&old, &new, 1);
}

static void a_fused_region_is_compared_with_the_sum_of_its_members(void **state) {
    (void)state;
    const GPtrArray *targets =
        read_targets(FUNCTION("f", "#pragma omp target data map(a, b)\n{\n" SCALE COPY "}\n"));
    g_autoptr(GPtrArray) fused = find_fused_targets(targets);
    assert_int_equal(fused->len, 1);
    Side separate = profile_targets(targets, 0), patched = profile_patched(fused->pdata[0], 2);
    assert_single_pair(&separate, &patched, 0.5);
    assert_single_pair(&patched, &separate, 2);
    drop_identities(&separate);
    assert_single_pair(&separate, &patched, 0.5);
}

static void a_patch_of_one_of_two_equal_loops_gains_nothing_from_the_other(void **state) {
    (void)state;
    const GPtrArray *targets = read_targets(FUNCTION("f", COPY COPY));
    Side old = profile_targets(targets, 0), new = profile_patched(targets->pdata[1], 1);
    assert_single_pair(&old, &new, 1);
}

/* Returns a run with one region, and a data construct that takes `data_s`. */
static Side create_run(RoundTotals totals, int round_count, double data_s) {
    Side side = create_side(totals, round_count);
    add_construct(&side, create_construct_identity("p.c:9", CONSTRUCT_REGION), 1e-3);
    add_construct(&side, create_construct_identity("p.c:5", CONSTRUCT_DATA), data_s);
    return side;
}

static Comparison compare_totals(RoundTotals old_totals, RoundTotals new_totals, int round_count,
                                 double drift) {
    Side old = create_run(old_totals, round_count, 1), new = create_run(new_totals, round_count, 1);
    return comparison_of(&old, &new, threshold, drift);
}

static void each_total_is_a_regression_by_itself(void **state) {
    (void)state;
    RoundTotals grown[TOTAL_KIND_COUNT] = {baseline, baseline, baseline, baseline};
    grown[TOTAL_PROGRAM_TIME].program_s *= 1.2;
    grown[TOTAL_KERNEL_TIME].kernel_s *= 1.2;
    grown[TOTAL_TRANSFER_TIME].transfer_s *= 1.2;
    grown[TOTAL_BYTES].bytes_from_device = 1750e6;
    for (TotalKind kind = 0; kind < TOTAL_KIND_COUNT; kind++) {
        Comparison comparison = compare_totals(baseline, grown[kind], ROUND_COUNT, NAN);
        assert_int_equal(comparison.regressions, 1);
        assert_true(((const TotalPair *)comparison.totals->pdata[kind])->regressed);
        assert_int_equal(compare_totals(grown[kind], baseline, ROUND_COUNT, NAN).regressions, 0);
        assert_int_equal(compare_totals(baseline, grown[kind], ROUND_COUNT, 10).regressions,
                         kind == TOTAL_BYTES);
    }
}

static void one_round_gives_exact_bytes_and_no_interval_for_a_time(void **state) {
    (void)state;
    RoundTotals grown = baseline;
    grown.program_s *= 2, grown.bytes_to_device *= 2;
    Comparison comparison = compare_totals(baseline, grown, 1, NAN);
    const TotalPair *program_time = comparison.totals->pdata[TOTAL_PROGRAM_TIME];
    assert_true(isnan(program_time->change.ratio.lo));
    assert_int_equal(program_time->verdict, VERDICT_OPEN);
    assert_int_equal(comparison.regressions, 1);
    assert_int_equal(comparison.objections->len, 1);
    assert_int_equal(compare_totals(baseline, grown, 1, 0.05).regressions, 2);
}

static void a_total_of_zero_is_compared(void **state) {
    (void)state;
    RoundTotals resident = baseline;
    resident.transfer_s = resident.bytes_to_device = resident.bytes_from_device = 0;
    assert_int_equal(compare_totals(resident, resident, ROUND_COUNT, NAN).tally[VERDICT_OPEN], 0);
    assert_int_equal(compare_totals(resident, baseline, ROUND_COUNT, NAN).regressions, 2);
    assert_int_equal(compare_totals(baseline, resident, ROUND_COUNT, NAN).tally[VERDICT_FASTER], 2);
}

static void transfers_that_move_to_a_data_construct_are_no_regression(void **state) {
    (void)state;
    Side old = create_run(baseline, ROUND_COUNT, 1e-3),
         new = create_run(baseline, ROUND_COUNT, 0.1);
    Comparison comparison = comparison_of(&old, &new, threshold, NAN);
    assert_int_equal(comparison.timed->len, 2);
    assert_int_equal(comparison.regressions + comparison.objections->len, 0);
}

static void a_stopped_program_has_no_totals_and_fails_if_it_used_to_finish(void **state) {
    (void)state;
    RoundTotals stopped = baseline;
    stopped.finished = 0;
    Comparison comparison = compare_totals(baseline, stopped, 1, NAN);
    assert_int_equal(comparison.totals->len, 0);
    assert_int_equal(comparison.objections->len, 1);
    assert_int_equal(compare_totals(stopped, stopped, 1, NAN).objections->len, 0);
}

int test_program_comparison(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(regions_are_matched_across_edits),
        cmocka_unit_test(a_patched_region_is_matched_with_the_loop_that_it_replaces),
        cmocka_unit_test(a_fused_region_is_compared_with_the_sum_of_its_members),
        cmocka_unit_test(a_patch_of_one_of_two_equal_loops_gains_nothing_from_the_other),
        cmocka_unit_test(each_total_is_a_regression_by_itself),
        cmocka_unit_test(one_round_gives_exact_bytes_and_no_interval_for_a_time),
        cmocka_unit_test(a_total_of_zero_is_compared),
        cmocka_unit_test(transfers_that_move_to_a_data_construct_are_no_regression),
        cmocka_unit_test(a_stopped_program_has_no_totals_and_fails_if_it_used_to_finish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
