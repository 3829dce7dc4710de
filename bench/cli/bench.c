/* offbench bench: measures the chosen variants, and prints their ranking. */
#include "cli/commands.h"
#include "cli/run.h"
#include "report/terminal.h"
#include "run/kernel_runner.h"

static bool is_complete(const Schedule *schedule) {
    EACH (const Entry, entry, schedule->entries)
        if (!entry->row->status ||
            entry->row->rounds < schedule_rounds_wanted(schedule, entry->row))
            return false;
    return true;
}

/* At a size at which slow variants finish, and not the smallest where there is a choice. */
static void time_processes(Run *run, const Workload *workload, const Schedule *schedule) {
    double size = g_array_index(workload->sizes, double, workload->sizes->len > 2);
    EACH (const Entry, entry, schedule->entries)
        if (entry->row->size == size && row_ok(entry->row) && isnan(entry->row->process_s) &&
            g_ptr_array_find(workload->candidates, entry->candidate, NULL)) {
            kernel_runner_time_process(schedule->runner, entry->candidate, entry->row);
            progress_step(&run->progress, text("%s: whole processes", entry->row->kernel), false);
        }
}

static void measure(Run *run, const Workload *workload) {
    Runner *runner = kernel_runner_new(run->testbed, &workload->kernel, workload->sizes);
    Schedule schedule = schedule_new(runner, g_random_int());
    run_follow(run, &schedule);
    EACH (const Candidate, candidate, workload->candidates)
        for (guint i = 0; i < workload->sizes->len; i++) {
            Row *row =
                runner->new_row(runner, candidate, g_array_index(workload->sizes, double, i));
            schedule_add(&schedule, candidate, store_adopt(&run->store, row));
        }
    bool complete = is_complete(&schedule);
    for (guint i = 0; i < workload->sizes->len && !complete; i++)
        run_add_baseline(run, &schedule, workload, g_array_index(workload->sizes, double, i));
    schedule_survey(&schedule);
    while (schedule_round(&schedule))
        continue;
    kernel_runner_close(runner);
    if (!run->testbed->settings.exhaustive)
        time_processes(run, workload, &schedule);
    store_save(&run->store);
}

int command_bench(const Settings *settings) {
    if (*settings->program)
        return command_bench_program(settings);
    Run run = run_open(settings);
    guint visits = 0;
    EACH (const Workload, workload, run.workloads)
        visits += workload->candidates->len * (workload->sizes->len * (LEAST_ROUNDS + 1) + 1);
    run.progress = progress_start(visits);
    EACH (const Workload, workload, run.workloads)
        measure(&run, workload);
    progress_end();
    terminal_print(run.store.rows);
    return run_close(&run);
}
