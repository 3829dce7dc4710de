/* offbench tune: finds a kernel's best directive and its best shape, with a fraction of the
 * measurements of trying all. */
#include "base/files.h"
#include "cli/commands.h"
#include "cli/run.h"
#include "report/tuned.h"
#include "run/candidate_rewrite.h"
#include "run/kernel_runner.h"
#include "run/kernel_source.h"

/* Where launches are slow, few candidates are worth rounds, and soon no more than two. */
enum { FINALISTS = 4, ROUNDS_S = 35 };

static const char *why_unshaped(const Testbed *testbed, const Kernel *kernel) {
    if (testbed->settings.unshaped)
        return "UNSHAPED is set";
    if (kernel_source_problem(testbed))
        return kernel_source_problem(testbed);
    EACH (const Target, target, kernel->targets)
        if (!explain_unshaped(testbed, target))
            return NULL;
    return kernel->targets->len ? explain_unshaped(testbed, kernel->targets->pdata[0])
                                : "its own file has no OFFLOAD before a loop";
}

/* Each region's best, measured together. */
static void try_blend(Run *run, Schedule *schedule, const Workload *workload,
                      const GPtrArray *tunings, Tuned *tuned) {
    const Kernel *kernel = &workload->kernel;
    Runner *runner = schedule->runner;
    GPtrArray *parts = blend_best(run->testbed, kernel, tunings);
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    Candidate *candidate = blend_candidate(kernel, parts, tuned->best.candidate,
                                           text("%sper-region", workload->prefix));
    add(candidates, candidate);
    runner->build(runner, candidates);
    Row *row = runner->new_row(runner, candidate, tuned->best.row->size);
    run_adopt(run, row);
    schedule_add(schedule, candidate, row);
    schedule_survey(schedule);
    while (schedule_round(schedule))
        continue;
    if (is_worth_a_change(row, tuned->best.row))
        tuned->best = tuned->blend = (Pick){candidate, row}, tuned->parts = parts;
}

static const char *save(const Run *run, const Workload *workload, const Tuned *tuned) {
    const char *path =
        text("%s/%s-%stuned%s.c", run->store.folder, workload->kernel.name, workload->prefix,
             workload->sizes->len > 1 ? text("-%.0f", tuned->best.row->size) : "");
    write_file(path, blend_file(&workload->kernel, tuned->parts, tuned->best.candidate));
    return path;
}

static bool tune(Run *run, const Workload *workload, double size) {
    Testbed *testbed = run->testbed;
    const Kernel *kernel = &workload->kernel;
    Tuned tuned = {.unshaped = why_unshaped(testbed, kernel)};
    g_autoptr(GPtrArray) tunings = g_ptr_array_new();
    tuned.search = create_region_search(
        testbed,
        (SearchScope){workload_nest(workload), size, workload->prefix, NULL, !tuned.unshaped},
        tunings);
    const Tuning *directives = tuned.search.tunings[REWRITE_DIRECTIVES];
    Runner *runner = kernel_runner_new(testbed, kernel, workload->sizes);
    Schedule schedule = schedule_new(runner, g_random_int());
    if (!testbed->settings.exhaustive)
        schedule.finalists = FINALISTS, schedule.rounds_end = now() + ROUNDS_S;
    run_follow(run, &schedule);
    run_add_baseline(run, &schedule, workload, size);
    run->progress = progress_start(0);
    tuning_run(&schedule, tunings, testbed->settings.exhaustive, run_adopt);

    const Attempt *winner = directives->winner;
    if (winner) {
        tuned.reshaped = choose_rewrites(&tuned.search, directives->fresh, 0).reshaped;
        tuned.best =
            tuned.reshaped.row ? tuned.reshaped : (Pick){winner->candidate, directives->fresh};
        tuned.parts = blend_of(testbed, kernel, &tuned.best);
        if (kernel->targets->len > 1)
            try_blend(run, &schedule, workload, tunings, &tuned);
        tuned.saved = kernel->targets->len ? save(run, workload, &tuned) : NULL;
    }
    kernel_runner_close(runner);
    progress_end();
    tuned_print(&tuned);
    return winner;
}

int command_tune(const Settings *settings) {
    get_granted_assumptions(settings); /* refuses an unknown value before anything is built */
    if (*settings->program)
        return command_tune_program(settings);
    if (!*settings->kernel)
        die("tune needs a kernel or a program, as in KERNEL=matmul or PROGRAM=heat.c");
    if (*settings->variant || *settings->directive || settings->resume || !isnan(settings->part))
        die("tune chooses its own directives and cannot be resumed: leave out VARIANT, DIRECTIVE "
            "and RESUME");
    Run run = run_open(settings);
    bool all_won = true;
    EACH (Workload, workload, run.workloads) {
        workload->kernel.targets = g_ptr_array_new();
        EACH (const Target, target,
              kernel_source_targets(run.testbed, &workload->kernel, workload->candidates->pdata[0]))
            if (equal(get_first_directive(target)->macro_name, "OFFLOAD"))
                add(workload->kernel.targets, target);
        for (guint i = 0; i < workload->sizes->len; i++)
            all_won &= tune(&run, workload, g_array_index(workload->sizes, double, i));
    }
    int status = run_close(&run);
    return all_won ? status : EXIT_FINDING;
}
