#include "fake_runner.h"

enum { SAMPLES = 9 };

static double normal(GRand *random) {
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

static void build(Runner *runner, const GPtrArray *candidates) {
    (void)runner, (void)candidates;
}

static Row *new_row(Runner *runner, const Candidate *candidate, double size) {
    (void)runner;
    Row *row = row_new();
    row->kernel = "fake", row->variant = candidate->name, row->size = size;
    row->tier = candidate->tier, row->role = candidate->role;
    return row;
}

static void begin_round(Runner *runner, bool survey) {
    (void)survey;
    FakeRunner *fake = (FakeRunner *)runner;
    fake->processes++;
    fake->process_shift = fake->process_noise * normal(fake->random);
    g_string_append_c(fake->order, '|');
}

static Visit visit(Runner *runner, const Candidate *candidate, Row *row, double budget) {
    (void)budget;
    FakeRunner *fake = (FakeRunner *)runner;
    g_string_append(fake->order, candidate->name);
    double seconds = fake->truth(candidate, row->size) *
                     exp(fake->process_shift + fake->visit_noise * normal(fake->random)) *
                     (++fake->visits == fake->unlucky_visit ? 100 : 1);
    if (isnan(seconds)) {
        row_fail(row, STATUS_WRONG, "planted");
        return (Visit){0};
    }
    row->status = STATUS_OK;
    GArray *samples = g_array_new(false, false, sizeof(double));
    for (int i = 0; i < SAMPLES; i++)
        g_array_append_vals(samples,
                            &(double){seconds * exp(fake->sample_noise * normal(fake->random))}, 1);
    return (Visit){samples, false};
}

static double work(Runner *runner, double size) {
    (void)runner;
    return size;
}

FakeRunner *fake_runner_new(double (*truth)(const Candidate *, double), guint32 seed) {
    return NEW(FakeRunner, {build, new_row, begin_round, visit, work, .timeout_s = 5}, truth,
               .random = g_rand_new_with_seed(seed), .order = g_string_new(""));
}
