/* Scheduling, intervals and the search, against the fake runner. */
#include "analysis/comparison.h"
#include "fake_runner.h"
#include "plan/tuning.h"
#include "suites.h"
#include "toolchain/unit.h"

/* Candidates are named by one letter. a, b and c are close, d loses clearly, and e is also slow. */
static double lettered(const Candidate *candidate, double size) {
    static const double seconds[] = {1e-3, 1.01e-3, 1.05e-3, 3e-3, 0.2};
    return seconds[*candidate->name - 'a'] * size;
}

static Schedule measure(FakeRunner *fake, const char *letters, const char *list) {
    g_autoptr(GArray) sizes = settings_sizes(list);
    Schedule schedule = schedule_new(&fake->runner, g_rand_int(fake->random));
    for (const char *letter = letters; *letter; letter++) {
        const Candidate *candidate = NEW(Candidate, text("%c", *letter), TIER_DIRECTIVE);
        for (guint i = 0; i < sizes->len; i++)
            schedule_add(&schedule, candidate,
                         fake->runner.new_row(NULL, candidate, g_array_index(sizes, double, i)));
    }
    schedule_survey(&schedule);
    while (schedule_round(&schedule))
        continue;
    return schedule;
}

static Row *row_at(const Schedule *schedule, guint index) {
    return ((Entry *)schedule->entries->pdata[index])->row;
}

static FakeRunner *noisy(double (*truth)(const Candidate *, double), int seed, double scale) {
    FakeRunner *fake = fake_runner_new(truth, seed);
    fake->process_noise = 2 * scale, fake->visit_noise = scale, fake->sample_noise = scale;
    return fake;
}

static void intervals_cover_the_truth_under_correlated_noise(void **state) {
    (void)state;
    enum { TRIALS = 1000 };
    for (const double *scale = (double[]){0.002, 0.02, 0.1, 0}; *scale; scale++) {
        int covered = 0;
        for (int seed = 0; seed < TRIALS; seed++) {
            Schedule schedule = measure(noisy(lettered, seed, *scale), "abcde", "1");
            EACH (const Entry, entry, schedule.entries) {
                double truth = lettered(entry->candidate, 1);
                covered += entry->row->time_lo_s <= truth && truth <= entry->row->time_hi_s;
            }
        }
        print_message("# noise %g: %.1f%% covered\n", *scale, 100.0 * covered / (5 * TRIALS));
        assert_in_range(covered, 5 * TRIALS * 93 / 100, 5 * TRIALS * 97 / 100);
    }
}

static void rounds_go_where_they_can_change_the_ranking(void **state) {
    (void)state;
    FakeRunner *fake = noisy(lettered, 1, 0.01);
    Schedule schedule = measure(fake, "abde", "1");
    assert_int_equal(row_at(&schedule, 0)->rounds, MOST_ROUNDS);
    assert_int_equal(row_at(&schedule, 1)->rounds, MOST_ROUNDS);
    assert_int_equal(row_at(&schedule, 2)->rounds, LEAST_ROUNDS);
    assert_int_equal(row_at(&schedule, 3)->rounds, 2);
    assert_int_equal(fake->processes, MOST_ROUNDS);
}

static void each_round_has_an_order_of_its_own(void **state) {
    (void)state;
    FakeRunner *fake = noisy(lettered, 2, 0.001);
    measure(fake, "abcd", "1");
    g_autoptr(GPtrArray) rounds = split(fake->order->str, "|");
    assert_int_equal(strlen(rounds->pdata[0]), 4);
    assert_int_equal(strlen(rounds->pdata[2]), 4);
    assert_true(rounds->pdata[0] != rounds->pdata[1] || rounds->pdata[1] != rounds->pdata[2]);
}

static void one_unlucky_visit_skips_no_size(void **state) {
    (void)state;
    FakeRunner *fake = fake_runner_new(lettered, 3);
    fake->unlucky_visit = 1;
    Schedule schedule = measure(fake, "a", "1 100 100000");
    assert_int_equal(row_at(&schedule, 1)->status, STATUS_OK);
    assert_int_equal(row_at(&schedule, 2)->skip, SKIP_TOO_SLOW);
}

static double slowed(const Candidate *candidate, double size) {
    return 1.3 * lettered(candidate, size);
}

static Side side_of(FakeRunner *fake) {
    Schedule schedule = measure(fake, "abcde", "1");
    Side side = {g_ptr_array_new()};
    fields_clear(setup_fields, &side.setup);
    EACH (const Entry, entry, schedule.entries)
        add(side.rows, entry->row);
    return side;
}

static void unchanged_rows_seldom_regress_and_slowed_ones_are_never_the_same(void **state) {
    (void)state;
    enum { TRIALS = 400 };
    int regressions = 0, same = 0, found = 0;
    for (int seed = 0; seed < TRIALS; seed++) {
        Side old = side_of(noisy(lettered, 3 * seed, 0.02));
        Side again = side_of(noisy(lettered, 3 * seed + 1, 0.02));
        Side slow = side_of(noisy(slowed, 3 * seed + 2, 0.02));
        regressions += comparison_of(&old, &again, 0.03, NAN).regressions;
        Comparison comparison = comparison_of(&old, &slow, 0.03, NAN);
        same += comparison.tally[VERDICT_SAME];
        found += comparison.tally[VERDICT_SLOWER];
    }
    assert_in_range(regressions, 0, 5 * TRIALS / 100);
    assert_int_equal(same, 0);
    assert_in_range(found, 4 * TRIALS, 5 * TRIALS);
}

/* nested starts second and ends first; simd would be the fastest of all, but is wrong. */
static double landscape(const Candidate *candidate, double size) {
    const char *name = candidate->name;
    if (strstr(name, "simd"))
        return NAN;
    if (strstr(name, "nested"))
        return size * (strstr(name, "teams2048-threads256") ? 0.5 : 1.6) *
               (strstr(name, "static4") ? 0.8 : 1) * (strstr(name, "flags") ? 1.0001 : 1) * 1e-3;
    return size * (strstr(name, "collapse2") ? 1 : 40) * (strstr(name, "teams") ? 0.9 : 1) * 1e-3;
}

static void adopt(void *context, Row *row) {
    (void)context, (void)row;
}

static void the_search_finds_the_exhaustive_winner_and_times_it_afresh(void **state) {
    (void)state;
    Space space =
        space_new(&(Toolchain){.features = "clang gpu"}, REWRITE_DIRECTIVES, (Nest){2, true}, "");
    for (int exhaustive = 0; exhaustive < 2; exhaustive++) {
        Schedule schedule = schedule_new(&noisy(landscape, 4, 0.005)->runner, 4);
        g_autoptr(GPtrArray) tunings = g_ptr_array_new();
        add(tunings, tuning_new(space, 1));
        tuning_run(&schedule, tunings, exhaustive, adopt);
        Tuning tuning = *(Tuning *)tunings->pdata[0];
        assert_int_equal(tuning.possible, 216);
        assert_in_range(tuning.attempts->len, exhaustive ? 216 : 20, exhaustive ? 216 : 45);
        assert_string_equal(tuning.simplest->row->variant, "nested-teams2048-threads256-static4");
        assert_string_equal(unit_switch(tuning.simplest->candidate->switches, "INNER_DIRECTIVE"),
                            "parallel for schedule(static, 4)");
        assert_true(tuning.fresh->rounds >= LEAST_ROUNDS);
        assert_ptr_not_equal(tuning.fresh->by_round, tuning.winner->row->by_round);
    }
}

static void a_search_with_no_time_left_takes_its_first_step_alone(void **state) {
    (void)state;
    Space space =
        space_new(&(Toolchain){.features = "clang gpu"}, REWRITE_DIRECTIVES, (Nest){2, true}, "");
    Schedule schedule = schedule_new(&noisy(landscape, 4, 0.005)->runner, 4);
    schedule.search_ends = 0;
    g_autoptr(GPtrArray) tunings = g_ptr_array_new();
    add(tunings, tuning_new(space, 1)), add(tunings, tuning_new(space, 2));
    tuning_run(&schedule, tunings, false, adopt);
    EACH (const Tuning, tuning, tunings) {
        assert_int_equal(tuning->attempts->len, 7);
        assert_non_null(tuning->winner);
    }
}

int test_rounds(void) {
    const struct CMUnitTest rounds[] = {
        cmocka_unit_test(intervals_cover_the_truth_under_correlated_noise),
        cmocka_unit_test(rounds_go_where_they_can_change_the_ranking),
        cmocka_unit_test(each_round_has_an_order_of_its_own),
        cmocka_unit_test(one_unlucky_visit_skips_no_size),
        cmocka_unit_test(unchanged_rows_seldom_regress_and_slowed_ones_are_never_the_same),
        cmocka_unit_test(the_search_finds_the_exhaustive_winner_and_times_it_afresh),
        cmocka_unit_test(a_search_with_no_time_left_takes_its_first_step_alone),
    };
    return cmocka_run_group_tests(rounds, NULL, NULL);
}
