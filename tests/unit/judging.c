/* The shipped questions, given observations that no run made. */
#include "quiz/question.h"
#include "suites.h"

static void expect(const char *id, const char *observations, const char *answer,
                   const char *verdict) {
    g_autoptr(GPtrArray) questions = question_load(id);
    g_autoptr(GHashTable) seen = observations_new();
    g_autoptr(GPtrArray) lines = split(observations, ",\n");
    observations_add(seen, "", lines);
    Outcome outcome = question_judge(questions->pdata[0], seen);
    assert_string_equal(outcome.answer, answer);
    assert_string_equal(outcome.verdict, verdict);
}

static void another_observation_gives_another_answer(void **state) {
    (void)state;
    expect("offload-1", "a.status compile-error,b.status ok,c.status wrong,d.status compile-error",
           "B", "confirmed");
    expect("offload-1", "a.status compile-error,b.status ok,c.status ok,d.status compile-error",
           "B and C", "contradicted");
    expect("offload-9", "both.teams 3,both.threads 1", "False", "contradicted");
    expect("models-14",
           "d.width 64,d.runs_of_1 2,d.runs_of_1.lo 2,d.runs_of_1.hi 2,"
           "d.runs_of_128 1,d.runs_of_128.lo 1,d.runs_of_128.hi 1",
           "64", "contradicted");
}

static void an_option_that_was_not_tested_leaves_the_question_open(void **state) {
    (void)state;
    expect("offload-1", "a.status timeout,b.status ok,c.status wrong,d.status wrong", "",
           "inconclusive");
    expect("offload-6", "m.status ok,m.sums 1000,m.scribbled 0", "", "inconclusive");
}

static const char *times(double pinned, double pageable, double spread) {
    Row first = {.time_s = pinned, .time_lo_s = pinned / spread, .time_hi_s = pinned * spread};
    Row second = {.time_s = pageable, .time_lo_s = pageable, .time_hi_s = pageable};
    first.rounds = second.rounds = 3;
    return text("%s%s", observed_time_lines("p.pinned", &first),
                observed_time_lines("p.pageable", &second));
}

static void a_timing_claim_needs_more_than_noise(void **state) {
    (void)state;
    expect("cuda-7", times(1, 2, 1.1), "True", "confirmed");
    expect("cuda-7", times(2, 1, 1.1), "False", "contradicted");
    expect("cuda-7", times(1, 2, 3), "", "inconclusive");
    expect("cuda-7", "p.pinned 1,p.pageable 2", "", "inconclusive");
}

static void no_question_is_answered_without_observations(void **state) {
    (void)state;
    g_autoptr(GPtrArray) questions = question_load("");
    g_autoptr(GHashTable) nothing = observations_new();
    assert_int_equal(questions->len, 41);
    EACH (const Question, question, questions)
        assert_string_equal(question_judge(question, nothing).answer, "");
}

int test_judging(void) {
    const struct CMUnitTest judging[] = {
        cmocka_unit_test(another_observation_gives_another_answer),
        cmocka_unit_test(an_option_that_was_not_tested_leaves_the_question_open),
        cmocka_unit_test(a_timing_claim_needs_more_than_noise),
        cmocka_unit_test(no_question_is_answered_without_observations),
    };
    return cmocka_run_group_tests(judging, NULL, NULL);
}
