/* offbench submit: runs bench as a Slurm job array, and a last job that merges its parts. */
#include "base/files.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/provenance.h"
#include "plan/selection.h"
#include "plan/shards.h"
#include "results/store.h"
#include "toolchain/build.h"

#include <unistd.h>

enum { DEFAULT_PARTS = 8 };

/* Builds everything, so that the tasks do not, and writes the plan unless it is there from an
 * earlier submission. Returns the number of parts. */
static int prepare(Testbed *testbed, const Setup *earlier) {
    Settings *settings = &testbed->settings;
    g_autoptr(GPtrArray) workloads = select_workloads(testbed);
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    select_units(testbed, workloads, units);
    build_units(&testbed->toolchain, units);
    provenance_record(testbed, workloads);
    if (earlier->parts > 0) {
        setup_require_same(earlier, &testbed->setup);
        return (int)earlier->parts;
    }
    int parts = (int)fmin(isnan(settings->parts) ? DEFAULT_PARTS : settings->parts,
                          select_count(workloads));
    settings->results = store_folder(settings->results);
    for (int part = 1; part <= parts; part++)
        shard_plan(settings->results, workloads, part, parts);
    provenance_keep_sources(testbed, workloads, settings->results);
    testbed->setup.parts = parts;
    setup_write(text("%s/submit.txt", settings->results), &testbed->setup);
    return parts;
}

static const char *shell_command(const char *verb, const GPtrArray *arguments, const char *last) {
    const char *command = text("exec %s %s", keep(g_shell_quote(own_path())), verb);
    EACH (const char, argument, arguments)
        command = text("%s %s", command, keep(g_shell_quote(argument)));
    return text("%s %s", command, last);
}

/* The user's options come after `defaults`, which they can override, and before `fixed`. Returns
 * the job's number. */
static const char *sbatch(const char *const *defaults, const GPtrArray *users,
                          const char *const *fixed, const char *if_refused) {
    g_autoptr(GPtrArray) argv = split("sbatch --parsable --nodes=1 --ntasks=1", " ");
    while (*defaults)
        add(argv, *defaults++);
    g_ptr_array_extend(argv, (GPtrArray *)users, NULL, NULL);
    while (*fixed)
        add(argv, *fixed++);
    add(argv, NULL);
    /* With --wait, sbatch fails when the job does, but has printed its number all the same. */
    Finished done = process_run((const char **)argv->pdata, NULL);
    if (!g_ascii_isdigit(*done.output))
        die("sbatch did not take the job: %s%s", done.errors, if_refused);
    return text("%.*s", (int)strspn(done.output, "0123456789"), done.output);
}

/* The job that merges gets one too, because some sites refuse a job in a GPU partition without it.
 * Null for the CPU, and if the user has asked for GPUs in their own way. */
static const char *gpu_option(const Testbed *testbed) {
    if (!toolchain_has(&testbed->toolchain, "gpu"))
        return NULL;
    EACH (const char, option, testbed->settings.operands)
        if (g_regex_match_simple("^(--gres|--gpus|-G)", option, 0, 0))
            return NULL;
    return "--gres=gpu:1";
}

static void submit_jobs(const Testbed *testbed, const GPtrArray *tasks, int parts) {
    const char *run = absolute(testbed->settings.results);
    bool gpu = toolchain_has(&testbed->toolchain, "gpu");
    const char *logs = replace(run, "%", "%%");
    g_autoptr(GPtrArray) arguments = options_repeat(&testbed->settings, false);
    add(arguments, "--resume");
    add(arguments, text("--parts=%d", parts));
    const char *own_part =
        text("--part=\"$SLURM_ARRAY_TASK_ID\" --results=%s/parts/\"$SLURM_ARRAY_TASK_ID\"",
             keep(g_shell_quote(run)));
    /* A GPU's task needs cores too, for the host's rows and the references. */
    const char *array =
        sbatch(LIST("--job-name=offbench", text("--output=%s/parts/%%a/slurm.log", logs),
                    gpu ? "--cpus-per-task=4" : "--exclusive", gpu_option(testbed)),
               testbed->settings.operands,
               LIST(text("--array=%s", join(tasks, ",")), "--wrap",
                    shell_command("bench", arguments, own_part)),
               "");

    g_ptr_array_set_size(arguments, 0);
    add(arguments, text("--results=%s", run));
    const char *merge = sbatch(
        LIST("--job-name=offbench-merge", text("--output=%s/merge.log", logs), gpu_option(testbed)),
        testbed->settings.operands,
        LIST(text("--dependency=afterany:%s", array), "--wrap",
             shell_command("merge", arguments, "")),
        text("\nThat was the job that merges. The tasks are queued as job %s: when they have "
             "ended, run the same command with RESULTS=%s",
             array, run));
    printf("Submitted job %s with tasks %s, and job %s to merge them into %s.\n", array,
           join(tasks, ","), merge, testbed->settings.results);
}

int command_submit(const Settings *given) {
    if (!process_run(LIST("sbatch", "--version"), NULL).ok)
        die("sbatch is missing: submit from a host that has Slurm's commands");
    Settings settings = *given;
    settings.command = "bench";
    if (settings.resume)
        settings.results = store_existing(settings.results);
    Setup earlier = setup_read(*settings.results ? text("%s/submit.txt", settings.results) : "");
    if (!(earlier.parts > 0))
        store_require_new(settings.results, STORE_RUN_FILES);
    else if (!*settings.seed)
        settings.seed = earlier.seed;

    /* The tasks get the user's environment, not the one made for this host's programs. */
    static char **users;
    users = g_get_environ();
    Testbed *testbed = provenance_open_testbed(&settings);
    int parts = prepare(testbed, &earlier);
    environ = users;

    g_autoptr(GPtrArray) tasks = g_ptr_array_new();
    for (int part = 1; part <= parts; part++)
        if (!shard_finished(testbed->settings.results, part))
            add(tasks, text("%d", part));
    if (!tasks->len)
        return command_merge(&testbed->settings);
    submit_jobs(testbed, tasks, parts);
    return EXIT_SUCCESS;
}
