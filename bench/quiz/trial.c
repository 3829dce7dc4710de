#include "quiz/trial.h"
#include "analysis/estimate.h"
#include "plan/catalog.h"
#include "plan/rounds.h"
#include "quiz/observations.h"
#include "run/kernel_runner.h"

static Trial *parse(const Testbed *testbed, const char *recipe) {
    GPtrArray *switches = split(recipe, ";");
    g_autoptr(GPtrArray) head = split(g_ptr_array_steal_index(switches, 0), " /");
    Trial *trial = NEW(Trial, .candidate = {"quiz", TIER_DIRECTIVE, .switches = switches});
    if (head->len == 1) {
        Source source = {text("quiz/%s", (char *)head->pdata[0]), false};
        trial->unit = unit_for(&testbed->toolchain, UNIT_EXPERIMENT, source, switches);
    } else {
        g_autoptr(GPtrArray) forms = catalog_open(testbed, head->pdata[0], NULL);
        bool gpu = toolchain_has(&testbed->toolchain, "gpu");
        trial->kernel = &((Workload *)forms->pdata[0])->kernel;
        trial->sizes = settings_sizes(head->pdata[gpu ? head->len - 1 : 1]);
        trial->unit = kernel_runner_unit(testbed, trial->kernel, &trial->candidate);
    }
    trial->source = trial->unit->source.path;
    return trial;
}

Trial *trial_for(const Testbed *testbed, const char *recipe) {
    static GHashTable *trials;
    trials = trials ? trials : g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(trials, recipe))
        g_hash_table_insert(trials, (void *)recipe, parse(testbed, recipe));
    return g_hash_table_lookup(trials, recipe);
}

void trial_add_units(const Testbed *testbed, const Trial *trial, GPtrArray *units) {
    if (trial->kernel)
        kernel_add_units(testbed, trial->kernel, units);
    add(units, trial->unit);
}

static const char *run_variant(Testbed *testbed, const Trial *trial) {
    Runner *runner = kernel_runner_new(testbed, trial->kernel, trial->sizes);
    Schedule schedule = schedule_new(runner, 0);
    Row *row = runner->new_row(runner, &trial->candidate, g_array_index(trial->sizes, double, 0));
    schedule_add(&schedule, &trial->candidate, row);
    schedule_survey(&schedule);
    while (schedule_round(&schedule))
        continue;
    kernel_runner_close(runner);
    return text("%s%s", fields_write(row_fields, row),
                row_ok(row) ? observed_time_lines("time", row) : "");
}

/* Adds a round to the row of each time that the reply names. Returns whether another would help. */
static bool add_times(GHashTable *times, const Reply *reply) {
    const double steady = 1.2; /* the ratio of an interval's ends */
    g_autoptr(GHashTable) seen = observations_new();
    g_autoptr(GHashTable) added = g_hash_table_new(g_str_hash, g_str_equal);
    observations_add(seen, "", reply->lines);
    bool again = false;
    EACH (const char, line, reply->lines) {
        const char *name = line_value(line, "timed");
        if (!name || !g_hash_table_add(added, (void *)name))
            continue;
        if (!g_hash_table_contains(times, name))
            g_hash_table_insert(times, (void *)name, row_new());
        Row *row = g_hash_table_lookup(times, name);
        estimate_add_round(row, g_array_append_vals(g_array_new(false, false, sizeof(double)),
                                                    &(double){observed_number(seen, name)}, 1));
        again |= row->rounds < LEAST_ROUNDS ||
                 (row->rounds < MOST_ROUNDS && row->time_hi_s > steady * row->time_lo_s);
    }
    return again;
}

/* An experiment that takes times runs in rounds. Its other facts are its first process's. */
static const char *run_experiment(const Testbed *testbed, const Unit *unit) {
    if (unit->error)
        return text("status compile-error\nnote %s", unit->error);
    g_autoptr(GHashTable) times = g_hash_table_new(g_str_hash, g_str_equal);
    const char *lines = NULL;
    for (bool again = true; again;) {
        g_auto(Reply) reply =
            reply_of(LIST(unit_product(unit, "experiment.out")), testbed_timeout(testbed));
        lines = text("%s\nstatus %s\nnote %s\n", lines ? lines : join(reply.lines, "\n"),
                     status_names[reply.status], reply.note);
        again = reply.status == STATUS_OK && add_times(times, &reply);
    }
    g_autoptr(GList) names = g_hash_table_get_keys(times);
    for (const GList *name = names; name; name = name->next)
        lines = text("%s%s", lines,
                     observed_time_lines(name->data, g_hash_table_lookup(times, name->data)));
    return lines;
}

const GPtrArray *trial_run(Testbed *testbed, Trial *trial) {
    if (!trial->lines)
        trial->lines = split(trial->kernel ? run_variant(testbed, trial)
                                           : run_experiment(testbed, trial->unit),
                             "\n");
    return trial->lines;
}
