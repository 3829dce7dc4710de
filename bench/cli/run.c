#include "cli/run.h"
#include "analysis/causes.h"
#include "base/files.h"
#include "base/format.h"
#include "cli/provenance.h"
#include "plan/selection.h"
#include "report/report.h"
#include "report/terminal.h"
#include "results/load.h"
#include "run/hyperfine.h"
#include "toolchain/build.h"

/* A resumed run goes on with the inputs that it began with. */
static Settings with_earlier_seed(const Settings *given) {
    Settings settings = *given;
    if (!settings.resume) {
        store_require_new(settings.results, STORE_RUN_FILES);
        return settings;
    }
    settings.results = store_existing(settings.results);
    if (!*settings.seed && exists(settings.results))
        settings.seed = load_setup(settings.results).seed;
    return settings;
}

/* A size that the user named is refused; a default one is only skipped. */
static void require_memory(const Run *run) {
    if (!*run->testbed->settings.sizes)
        return;
    EACH (const Workload, workload, run->workloads) {
        double size = g_array_index(workload->sizes, double, workload->sizes->len - 1);
        const char *problem = kernel_memory_problem(run->testbed, &workload->kernel, size);
        if (problem)
            die("size %.0f is too big for memory: %s %s", size, workload->kernel.name, problem);
    }
}

static bool needs_tensor_limit(const GPtrArray *workloads) {
    EACH (const Workload, workload, workloads)
        EACH (const Candidate, candidate, workload->candidates)
            if (!candidate->skip && unit_switch(candidate->switches, "LIMIT"))
                return true;
    return false;
}

Run run_open_device(const Settings *given) {
    Settings settings = with_earlier_seed(given);
    if (!hyperfine_version())
        die(HYPERFINE_CURE);
    return (Run){provenance_open_testbed(&settings), g_ptr_array_new(), .began = now()};
}

void run_open_store(Run *run) {
    Testbed *testbed = run->testbed;
    provenance_record(testbed, run->workloads);
    run->store = store_open(store_folder(testbed->settings.results), &testbed->setup,
                            testbed->settings.resume);
    provenance_keep_sources(testbed, run->workloads, run->store.folder);
}

Run run_open(const Settings *settings) {
    Run run = run_open_device(settings);
    Testbed *testbed = run.testbed;
    run.workloads = select_workloads(testbed);
    if (!isnan(settings->part))
        run.workloads = select_part(run.workloads, (int)settings->part, (int)settings->parts);
    require_memory(&run);
    /* Before the build, because its compilers would disturb another run's host threads. */
    testbed_reserve(testbed);
    require_memory(&run);
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    select_units(testbed, run.workloads, units);
    build_units(&testbed->toolchain, units);
    testbed_measure_limits(testbed, needs_tensor_limit(run.workloads));
    run_open_store(&run);
    fprintf(stderr, "%s: %s GB/s, %s GFLOP/s in FP32, %s for an empty region\n",
            testbed->setup.device, format_number(testbed->setup.limit_gbps),
            format_number(testbed->setup.limit_fp32_gflops),
            format_time(testbed->setup.empty_region_s));
    return run;
}

static void explain_size(const Run *run, double size) {
    const Row *baseline = NULL;
    EACH (const Entry, entry, run->schedule->entries)
        if (entry->row->size == size && entry->row->tier == TIER_BASELINE && row_ok(entry->row))
            baseline = entry->row;
    EACH (const Entry, entry, run->schedule->entries)
        if (entry->row->size == size)
            causes_explain(entry->row, baseline, &run->testbed->setup);
}

static void on_visit(void *context, const Row *row, bool size_done) {
    Run *run = context;
    /* A runner with `foresee` measures all rows of a round before it reports the first. */
    if (run->schedule->runner->foresee && !size_done) {
        run->progress.done++;
        return;
    }
    run->progress.known_share = run->schedule->planned_share;
    run->progress.deadline = run->schedule->rounds_end;
    progress_step(&run->progress,
                  text("%s %s %.0f: %s", row->kernel, row->variant, row->size,
                       row_ok(row) ? format_time(row->time_s) : status_names[row->status]),
                  run->schedule->surveying || !row_ok(row));
    if (!size_done)
        return;
    explain_size(run, row->size);
    /* A save writes every row, so a very large run saves less often. */
    if (run->saving_s < 0.05 || now() - run->saved > 20 * run->saving_s) {
        run->saved = now();
        store_save(&run->store);
        if (run->on_save)
            run->on_save(run->on_save_context);
        run->saving_s = now() - run->saved;
    }
}

void run_follow(Run *run, Schedule *schedule) {
    run->schedule = schedule;
    schedule->listener = on_visit;
    schedule->context = run;
}

void run_adopt(void *run, Row *row) {
    store_adopt(&((Run *)run)->store, row);
    ((Run *)run)->progress.total += row->role == ROLE_REPEAT ? LEAST_ROUNDS : 2;
}

void run_add_baseline(const Run *run, Schedule *schedule, const Workload *workload, double size) {
    const Candidate *baseline = select_baseline(run->testbed, workload);
    EACH (const Candidate, candidate, workload->candidates)
        if (baseline && equal(candidate->name, baseline->name))
            return;
    if (baseline)
        schedule_add(schedule, baseline,
                     schedule->runner->new_row(schedule->runner, baseline, size));
}

void run_finish(Run *run) {
    store_finish(&run->store);
    bool whole = isnan(run->testbed->settings.part);
    bool reported = whole && report_write_if_possible(run->store.folder);
    printf("\n%s in %s.\nSaved in %s: results.csv%s\n", format_plural(run->store.rows->len, "row"),
           format_time(now() - run->began), run->store.folder, reported ? ", report.html" : "");
}

int run_close(Run *run) {
    run_finish(run);
    bool whole = isnan(run->testbed->settings.part) && !*run->testbed->settings.program;
    return terminal_print_failures(run->store.rows, whole) ? EXIT_FINDING : EXIT_SUCCESS;
}
