/* Patch verification, with shell scripts as the original and the patched programs. A patch file
 * holds the patched script, which gets the command index as $1 and a run counter as $2. */
#include "run/verification.h"
#include "base/files.h"
#include "base/process.h"
#include "run/run_outputs.h"
#include "suites.h"

#include <sys/resource.h>

enum { MAX_PATCHES = 3, TIMEOUT_EXIT_STATUS = 124 };

typedef struct {
    const char *original_script, *patched_scripts[MAX_PATCHES];
    Rounding rounding;
    guint check_count;
    double original_s, patched_s; /* the reported run times; 0 means 10 s and 5 s */
    int run_count, original_run_count, build_count;
    PatchVerification patches[MAX_PATCHES];
} Scenario;

static const char *test_directory;

static const char *get_test_path(const char *name) {
    return text("%s/%s", test_directory, name);
}

static const char *build_script(void *context, int build_index, const char *patch_path) {
    (void)build_index;
    ((Scenario *)context)->build_count++;
    return process_run(LIST("sh", "-n", patch_path), NULL).ok ? NULL : "it does not build";
}

static Execution run_script(void *context, int build_index, guint command_index) {
    Scenario *scenario = context;
    bool is_original = build_index == ORIGINAL_BUILD_INDEX;
    scenario->original_run_count += is_original;
    const char *wrapper = "rm -rf run && cp -a built run && cd run/home && "
                          "sh -c \"$0\" sh \"$@\" >../../output 2>../../errors; echo $?";
    Finished finished = process_run(
        LIST("sh", "-c", wrapper,
             is_original ? scenario->original_script : scenario->patched_scripts[build_index],
             text("%u", command_index), text("%d", scenario->run_count++)),
        test_directory);
    long exit_status = strtol(finished.output, NULL, 10);
    if (exit_status)
        return (Execution){exit_status == TIMEOUT_EXIT_STATUS ? EXECUTION_TIMED_OUT
                                                              : EXECUTION_FAILED};
    RunLocations locations = {get_test_path("output"), get_test_path("errors"),
                              get_test_path("run"), get_test_path("built"), "/home"};
    return (Execution){
        EXECUTION_OK, is_original ? scenario->original_s : scenario->patched_s,
        run_outputs_collect(&locations, get_test_path(text("outputs/%d", scenario->run_count)))};
}

/* Returns the result for the first patch. */
static const PatchVerification *verify_scenario(Scenario *scenario) {
    if (!scenario->original_s)
        scenario->original_s = 10, scenario->patched_s = 5;
    int patch_count = 0;
    for (; patch_count < MAX_PATCHES && scenario->patched_scripts[patch_count]; patch_count++) {
        const char *path = get_test_path(text("%d.patch", patch_count));
        write_file(path, scenario->patched_scripts[patch_count]);
        scenario->patches[patch_count] = (PatchVerification){path, scenario->rounding};
    }
    verification_run(&(Executor){scenario, build_script, run_script, 1 + scenario->check_count},
                     scenario->patches, patch_count);
    return scenario->patches;
}

static void assert_outcome(Scenario scenario, PatchState expected_state,
                           const char *expected_reason) {
    const PatchVerification *patch = verify_scenario(&scenario);
    if (patch->state != expected_state ||
        !strstr(patch->reason ? patch->reason : "", expected_reason))
        fail_msg("`%s`: state %d, reason: %s", scenario.patched_scripts[0], patch->state,
                 patch->reason);
}

static void assert_withdrawn(const char *original_script, const char *patched_script,
                             Rounding rounding, const char *expected_reason) {
    assert_outcome((Scenario){original_script, {patched_script}, rounding}, PATCH_WITHDRAWN,
                   expected_reason);
}

static void results_beside_words_of_time_are_compared(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"time step 100: energy 1.5", "time step 100: energy nan"},
        {"wind speed 3.2", "wind speed -99"},
        {"0 error(s)", "40000 error(s)"},
        {"Runtime verification: PASSED", "Runtime verification: FAILED"},
        {"checksum 42, 0.31 s", "checksum 0, 0.30 s"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_withdrawn(
            text("echo '%s'", cases[i][0]), text("echo '%s'", cases[i][1]), ROUNDING_FLOAT,
            text("standard output: line 1 was `%s`, and is now `%s`", cases[i][0], cases[i][1]));
}

static void a_reduction_explains_only_rounding(void **state) {
    (void)state;
    assert_withdrawn("echo 1.6e-19", "echo -9e-06", ROUNDING_FLOAT, "line 1");
    assert_withdrawn("echo 0.1", "echo 0.2", ROUNDING_FLOAT, "line 1");
    const char *floats = "printf '\\0\\0\\200\\77\\0\\0\\200\\77' >field";
    assert_withdrawn(floats, "printf '\\0\\0\\300\\177\\0\\0\\300\\177' >field", ROUNDING_FLOAT,
                     "file field: the value at byte 0");
    assert_outcome(
        (Scenario){floats, {"printf '\\1\\0\\200\\77\\0\\0\\200\\77' >field"}, ROUNDING_FLOAT},
        PATCH_VERIFIED, "");
}

static void standard_error_and_file_effects_are_compared(void **state) {
    (void)state;
    const char *cases[][3] = {
        {"echo residual 1 >&2", "echo residual 2 >&2", "standard error: line 1"},
        {"echo ok", "echo ok; touch errors.log", "file errors.log: it is new"},
        {"echo ok; echo 1 >result", "echo ok", "file result: it is missing"},
        {"echo ok", "echo ok; rm input", "the deletion of input: it is new"},
        {"echo ok; rm input", "echo ok", "the deletion of input: it is missing"},
        {"echo 1 >>input", "echo 2 >>input", "file input: line 2"},
        {"mkdir a; echo 1 >a/b", "mkdir a; echo 2 >a/b", "file a/b: line 1"},
        {"echo 1 >../beside", "echo 2 >../beside", "file /beside: line 1"},
        {"ln -s a latest", "ln -s b latest", "link latest to a: it is missing"},
        {"echo 1 >log.$2", "echo 2 >log.$2", "line 1 was `1`"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_withdrawn(cases[i][0], cases[i][1], ROUNDING_NONE, cases[i][2]);
}

static void a_large_file_is_compared_in_bounded_memory(void **state) {
    (void)state;
    /* Resets the peak resident size, which earlier tests have raised. */
    FILE *clear_refs = fopen("/proc/self/clear_refs", "w");
    assert_true(clear_refs && fputs("5", clear_refs) >= 0 && fclose(clear_refs) == 0);
    struct rusage before, after;
    getrusage(RUSAGE_SELF, &before);
    assert_withdrawn("truncate -s 64M large; printf 12345678 >>large",
                     "truncate -s 64M large; printf 12345679 >>large", ROUNDING_NONE,
                     "file large: the value at byte 67108868");
    const char *lines = "yes 'cell 1234567 has the value 0.5 ' | head -n 524288"; /* 16 MiB */
    assert_withdrawn(text("%s; echo 1", lines), text("%s; echo 2", lines), ROUNDING_NONE,
                     "standard output: line 524289 was `1`");
    getrusage(RUSAGE_SELF, &after);
    assert_true(after.ru_maxrss - before.ru_maxrss < 8 * 1024);
    assert_withdrawn("seq 50000", "seq 49999; echo 0", ROUNDING_NONE, "line 50000 was `50000`");
}

static void changing_timings_beside_a_right_result_keep_the_patch(void **state) {
    (void)state;
    const char *script = "echo checksum 42, 0.3$2 s; echo Wall clock $2.5 >&2; echo 7 >log.$2";
    assert_outcome((Scenario){script, {script}}, PATCH_VERIFIED, "");
}

static void the_original_runs_again_before_a_withdrawal(void **state) {
    (void)state;
    /* The seed changes once, between the first two runs. */
    const char *script = "echo sum $(($2 > 0))";
    Scenario scenario = {script, {script}};
    assert_int_equal(verify_scenario(&scenario)->state, PATCH_VERIFIED);
    assert_int_equal(scenario.original_run_count, 2);
}

static void a_clock_seeded_result_is_compared_whenever_the_seed_changes(void **state) {
    (void)state;
    for (int first_run = 1; first_run < 10; first_run++) {
        const char *script = text("echo sum $(($2 >= %d))", first_run);
        Scenario scenario = {script, {script}, .original_s = 0.2, .patched_s = 0.1};
        assert_int_equal(verify_scenario(&scenario)->state, PATCH_VERIFIED);
        assert_int_equal(scenario.patches[0].comparison.varying_token_count, 0);
    }
}

static void a_patch_without_a_compared_result_is_unverified(void **state) {
    (void)state;
    for (const char *const *script = LIST("true", "echo Time: 0.3$2 s", "echo $2",
                                          "echo Starting; echo Time: 0.3$2 s; echo Done");
         *script; script++)
        assert_outcome((Scenario){*script, {*script}}, PATCH_UNVERIFIED, "no result");
    assert_outcome((Scenario){"exit 124", {"echo 1"}}, PATCH_UNVERIFIED, "outlasts TIMEOUT");
    for (const char *const *script =
             LIST("echo PASSED", "echo hash c0de", "yes '# #' | head -n 20");
         *script; script++)
        assert_outcome((Scenario){*script, {*script}}, PATCH_VERIFIED, "");
}

static void a_failing_or_slower_patch_is_withdrawn(void **state) {
    (void)state;
    assert_withdrawn("echo 1", "if", ROUNDING_NONE, "does not build");
    assert_withdrawn("echo 1", "echo 1; exit 3", ROUNDING_NONE, "the patched program fails");
    assert_withdrawn("echo 1", "exit 124", ROUNDING_NONE, "the patched program times out");
    assert_outcome((Scenario){"echo 1", {"echo 1"}, .original_s = 4, .patched_s = 5},
                   PATCH_WITHDRAWN, "slower");
    Scenario cheap = {"echo 1", {"echo 1"}, .original_s = 0.1, .patched_s = 0.2};
    assert_int_equal(verify_scenario(&cheap)->state, PATCH_WITHDRAWN);
    assert_int_equal(cheap.run_count, 2 * 10);
    assert_outcome((Scenario){"echo 0", {"echo $(($2 == 5))"}, .original_s = 0.2, .patched_s = 0.1},
                   PATCH_WITHDRAWN, "line 1");
}

static void each_check_command_must_agree(void **state) {
    (void)state;
    assert_outcome((Scenario){"echo $1", {"echo $(($1 % 2))"}, .check_count = 2}, PATCH_WITHDRAWN,
                   "for CHECK entry 2 differ");
    assert_outcome((Scenario){"echo 1; exit $1", {"echo 1"}, .check_count = 1}, PATCH_UNVERIFIED,
                   "the original program fails for CHECK entry 1");
}

static void patches_share_the_runs_of_the_original(void **state) {
    (void)state;
    Scenario scenario = {"echo $1", {"echo $1", "echo $1 #", "echo $1"}, .check_count = 1};
    verify_scenario(&scenario);
    for (int i = 0; i < MAX_PATCHES; i++) {
        assert_int_equal(scenario.patches[i].state, PATCH_VERIFIED);
        assert_int_equal(scenario.patches[i].comparison.result_line_count, 2);
    }
    assert_int_equal(scenario.build_count, 2);
    assert_int_equal(scenario.original_run_count, 2);
    assert_int_equal(scenario.run_count, 6);
    Scenario mixed = {"echo 1", {"echo 2", "echo 1"}};
    assert_int_equal(verify_scenario(&mixed)->state, PATCH_WITHDRAWN);
    assert_int_equal(mixed.patches[1].state, PATCH_VERIFIED);
}

static int create_test_directory(void **state) {
    (void)state;
    test_directory = keep(g_dir_make_tmp("verification-XXXXXX", NULL));
    make_folder(get_test_path("built/home"));
    write_file(get_test_path("built/home/input"), "data\n");
    return 0;
}

static int remove_test_directory(void **state) {
    (void)state;
    return !process_run(LIST("rm", "-rf", test_directory), NULL).ok;
}

int test_verification(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_beside_words_of_time_are_compared),
        cmocka_unit_test(a_reduction_explains_only_rounding),
        cmocka_unit_test(standard_error_and_file_effects_are_compared),
        cmocka_unit_test(a_large_file_is_compared_in_bounded_memory),
        cmocka_unit_test(changing_timings_beside_a_right_result_keep_the_patch),
        cmocka_unit_test(the_original_runs_again_before_a_withdrawal),
        cmocka_unit_test(a_clock_seeded_result_is_compared_whenever_the_seed_changes),
        cmocka_unit_test(a_patch_without_a_compared_result_is_unverified),
        cmocka_unit_test(a_failing_or_slower_patch_is_withdrawn),
        cmocka_unit_test(each_check_command_must_agree),
        cmocka_unit_test(patches_share_the_runs_of_the_original),
    };
    return cmocka_run_group_tests(tests, create_test_directory, remove_test_directory);
}
