/* Which tokens of a program's output are masked, tolerated or reported. */
#include "analysis/outputs.h"
#include "base/files.h"
#include "suites.h"

#include <unistd.h>

enum { MAX_TEST_RUNS = 3 };

/* `contents` has each reference's output, and then the patched program's. */
static OutputComparison compare_contents(const void *const *contents, const size_t *sizes,
                                         int run_count, Rounding rounding) {
    RunOutputs runs[MAX_TEST_RUNS] = {0};
    int descriptors[MAX_TEST_RUNS];
    for (int run = 0; run < run_count; run++) {
        runs[run] = (RunOutputs){g_hash_table_new(g_str_hash, g_str_equal),
                                 run < run_count - 1 ? "/scratch/original" : "/scratch/patched0"};
        g_hash_table_insert(runs[run].paths, "out", (void *)memory_file(&descriptors[run]));
        assert_int_equal(write(descriptors[run], contents[run], sizes[run]), sizes[run]);
    }
    OutputComparison comparison = {0};
    outputs_compare(runs, run_count - 1, &runs[run_count - 1], rounding, &comparison);
    for (int run = 0; run < run_count; run++) {
        g_hash_table_unref(runs[run].paths);
        close(descriptors[run]);
    }
    return comparison;
}

typedef struct {
    const char *original, *patched;
    const char *rerun; /* the original's second run; null if it repeats the first */
    Rounding rounding;
} TextCase;

static OutputComparison compare_texts(TextCase test) {
    const void *contents[] = {test.original, test.rerun ? test.rerun : test.original, test.patched};
    size_t sizes[] = {strlen(contents[0]), strlen(contents[1]), strlen(contents[2])};
    return compare_contents(contents, sizes, 3, test.rounding);
}

#define STREAM_HEADER "Function    MBytes/sec  Min (sec)   Max         Average     \n"

static void changed_results_are_differences(void **state) {
    (void)state;
    const TextCase cases[] = {
        {"error(s): 0\n", "error(s): 7\n"},
        {"s = 1.5, ms = 3\n", "s = 1.6, ms = 3\n"},
        {"s = 1.5, ms = 3\n", "s = 1.5, ms = 4\n"},
        {"wind 3.2 m/s\n", "wind 3.3 m/s\n"},
        {"max 5 min 3\n", "max 6 min 3\n"},
        {"checksum 42 seconds: 0.31\n", "checksum 43 seconds: 0.31\n"},
        {"after 0.31 s: 42\n", "after 0.31 s: 43\n"},
        {"step 3 time 0.125\n", "step 3 time 0.126\n"},
        {"Time (s): 0.31\n", "Time (s): nan\n"},
        {"hash 3fa9\n", "hash 4fa9\n"},
        {"x -1\n", "x 1\n"},
        {"#  #\n", "# #\n"},
        {"a\nb\n", "a\n"},
        {"a\n", "a\n\n"},
        {"", "warning\n"},
        {"a 1\n", "a 1 2\n"},
        {"Results in GB/s\nchecksum is 42\n", "Results in GB/s\nchecksum is 43\n"},
        {"n,time_ms,sum\n8,12,42\n", "n,time_ms,sum\n8,11,43\n"},
        {"step  time (s)  max\n1  0.5  7.5\n", "step  time (s)  max\n1  0.5  7.6\n"},
        {STREAM_HEADER "Copy  9.5  0.1  0.2  0.1\n\nSum  9.5  0.1  0.2  0.1\n",
         STREAM_HEADER "Copy  9.5  0.1  0.2  0.1\n\nSum  9.6  0.1  0.2  0.1\n"},
        {"mean 0.31\n", "mean nan\n", "mean 0.72\n"},
        {"mean 0.31\n", "mean -inf\n", "mean 0.72\n"},
        {"mean 0.31\n", "mean none\n", "mean 0.72\n"},
        {"pid 71 sum 42\n", "pid 73 sum 43\n", "pid 72 sum 42\n"},
        {"on a-b sum 42\n", "on d sum 43\n", "on c sum 42\n"},
        {"wait\nsum 42\n", "wait\nsum 43\n", "wait\nwait\nsum 42\n"},
        {"wait\nsum 42\n", "wait\n", "wait\nwait\nsum 42\n"},
        {"wait\nend\n", "wait\nerror\nend\n", "wait\nwait\nend\n"},
        {"at 1\nend\n", "at 1\nat nan\nend\n", "at 1\nat 2\nend\n"},
        {"n 1\nwait\nend\n", "n 2\nend\n", "n 1\nwait\nwait\nend\n"},
        {"sum 1.2345678\n", "sum 2.5\n", "sum 1.2345679\n", ROUNDING_FLOAT},
        {"sum 1.2345678\n", "sum 1.2345679\n"},
        {"count 1000000\n", "count 1000001\n", .rounding = ROUNDING_FLOAT},
        {"sum 1.000000\n", "sum 1.001000\n", .rounding = ROUNDING_FLOAT},
        {"sum 1.000000\n", "sum 1.000010\n", .rounding = ROUNDING_DOUBLE},
        {"sum 0.0\n", "sum 1e-9\n", .rounding = ROUNDING_FLOAT},
        {"sum 1e308\n", "sum inf\n", .rounding = ROUNDING_FLOAT},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (!compare_texts(cases[i]).difference)
            fail_msg("accepted: %s", cases[i].patched);
}

static void timings_and_rounding_are_not_differences(void **state) {
    (void)state;
    const TextCase cases[] = {
        {"Time (s): 0.31\n", "Time (s): 0.02\n"},
        {"Time(s)=0.31 time_ms=310\n", "Time(s)=0.02 time_ms=20\n"},
        {"Time in seconds =    12.31\n", "Time in seconds =     9.02\n"},
        {"done in 12ms, 3µs each\n", "done in 9ms, 2µs each\n"},
        {"Average kernel execution time 0.31 (s)\n", "Average kernel execution time 0.02 (s)\n"},
        {"Rate (MB/s): 812.5 Avg time (s): 0.31\n", "Rate (MB/s): inf Avg time (s): 0.00\n"},
        {"0.31 s 12.5 GB/s 7 GFLOPS\n", "0.11 s 35 GB/s 20 GFLOPS\n"},
        {"Lookups/s: 812\n4 steps per second\n", "Lookups/s: 990\n5 steps per second\n"},
        {"Elapsed: 0.01\nkernel time = 0.2\n", "Elapsed: 0.00\nkernel time = 0.1\n"},
        {"took 1.2 s\n", "took 900 ms\n"},
        {STREAM_HEADER "Copy        9.5   0.2  0.3  0.2\nDot         8.5   0.2  0.3  0.2\n",
         STREAM_HEADER "Copy        19.5  0.1  0.1  0.1\nDot         18.5  0.1  0.2  0.1\n"},
        {"| n | time [ms] |\n|---|---|\n| 8 | 12 |\n", "| n | time [ms] |\n|---|---|\n| 8 | 9 |\n"},
        {"n GB/s sum\n8 1.5 42\n", "n GB/s sum\n8 2.5 42\n"},
        {"Wall clock 0.313\n", "Wall clock 2e-3\n", "Wall clock 0.317\n"},
        {"Tue Jan  9 23:59:59\n", "Wed Jan 10 00:00:00\n", "Wed Jan 10 00:00:01\n"},
        {"at 0x7ffd12 id 3fa9\n", "at 0x7ffc99 id 1234\n", "at 0x7ffe00 id c0de\n"},
        {"on a-b sum 42\n", "on d-e-f sum 42\n", "on c sum 42\n"},
        {"wait\nsum 42\n", "sum 42\n", "wait\nwait\nsum 42\n"},
        {"wait\nwait\nsum 42\n", "wait\nsum 42\n", "wait\nwait\nwait\nsum 42\n"},
        {"/scratch/original/p.c: ok\n", "/scratch/patched0/p.c: ok\n"},
        {"ok\n", "OMP: Warning #96: Cannot form a team with 8 threads\nOMP: Hint Consider\nok\n"},
        {"sum 1.2345678\n", "sum 1.2345611\n", .rounding = ROUNDING_FLOAT},
        {"sum 100\n", "sum 99.9999\n", .rounding = ROUNDING_FLOAT},
        {"sum 1.234e-19\n", "sum 1.235e-19\n", .rounding = ROUNDING_DOUBLE},
        {"sum 0.000\n", "sum -0.000\n", .rounding = ROUNDING_DOUBLE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (compare_texts(cases[i]).difference)
            fail_msg("%s", compare_texts(cases[i]).difference);
}

static void masked_tokens_are_counted_and_shown(void **state) {
    (void)state;
    OutputComparison comparison =
        compare_texts((TextCase){"checksum 42, 0.31 s\npid 7\nPASSED in 3ms\n",
                                 "checksum 42, 0.30 s\npid 9\nPASSED in 2ms\n",
                                 "checksum 42, 0.31 s\npid 8\nPASSED in 3ms\n"});
    assert_null(comparison.difference);
    assert_int_equal(comparison.result_line_count, 2);
    assert_int_equal(comparison.timing_token_count, 2);
    assert_int_equal(comparison.varying_token_count, 1);
    assert_string_equal(comparison.mask_examples[0], "out, line 1: checksum 42, [0.31] s");
    assert_string_equal(comparison.mask_examples[1], "out, line 2: pid [7]");
}

static void long_lines_stay_aligned_when_widths_differ(void **state) {
    (void)state;
    g_autoptr(GString) original = g_string_new("");
    g_autoptr(GString) patched = g_string_new("");
    for (int i = 0; i < 30000; i++) {
        g_string_append(original, "2.5 ");
        g_string_append(patched, i % 7 ? "2.5 " : "2.500001 ");
    }
    TextCase test = {original->str, patched->str, .rounding = ROUNDING_FLOAT};
    assert_null(compare_texts(test).difference);
    patched->str[patched->len - 2] = '6';
    assert_non_null(strstr(compare_texts(test).difference, "line 1 "));
}

static bool binary_files_agree(const void *original, const void *rerun, const void *patched,
                               size_t size, Rounding rounding) {
    return !compare_contents((const void *[]){original, rerun, patched},
                             (size_t[]){size, size, size}, 3, rounding)
                .difference;
}

static void binary_files_are_compared_by_element_type(void **state) {
    (void)state;
    enum { COUNT = 20000 };
    static float floats[2][COUNT];
    static double doubles[2][COUNT];
    static int integers[2][COUNT];
    for (int i = 0; i < COUNT; i++) {
        doubles[0][i] = sqrt(i + 2), doubles[1][i] = doubles[0][i] * (1 + 1e-10);
        floats[0][i] = (float)doubles[0][i], floats[1][i] = floats[0][i] * (1 + 1e-6f);
        integers[0][i] = integers[1][i] = 1000000 + i;
    }
#define AGREE(data, rounding) \
    binary_files_agree((data)[0], (data)[0], (data)[1], sizeof(data)[0], rounding)
    assert_true(AGREE(floats, ROUNDING_FLOAT) && AGREE(doubles, ROUNDING_DOUBLE));
    assert_false(AGREE(floats, ROUNDING_NONE) || AGREE(doubles, ROUNDING_NONE));
    floats[1][COUNT - 2] *= 2, doubles[1][COUNT - 2] *= 1 + 1e-6, integers[1][COUNT - 2]++;
    assert_false(AGREE(floats, ROUNDING_FLOAT));
    assert_false(AGREE(doubles, ROUNDING_DOUBLE));
    assert_false(AGREE(integers, ROUNDING_FLOAT));
#undef AGREE
    const int stamped[][4] = {{100, 1, 2, 3}, {200, 1, 2, 3}, {300, 1, 2, 3}, {300, 1, 2, 4}};
    assert_true(binary_files_agree(stamped[0], stamped[1], stamped[2], 16, ROUNDING_NONE));
    assert_false(binary_files_agree(stamped[0], stamped[1], stamped[3], 16, ROUNDING_NONE));
}

int test_outputs(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changed_results_are_differences),
        cmocka_unit_test(timings_and_rounding_are_not_differences),
        cmocka_unit_test(masked_tokens_are_counted_and_shown),
        cmocka_unit_test(long_lines_stay_aligned_when_widths_differ),
        cmocka_unit_test(binary_files_are_compared_by_element_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
