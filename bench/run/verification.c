#include "run/verification.h"
#include "analysis/estimate.h"
#include "base/files.h"
#include "base/format.h"
#include "run/run_outputs.h"

/* Once a command's runs have taken this long, only a difference or a slowdown causes another. */
static const double time_budget_s = 6;

/* The state of verifying one run command. */
typedef struct {
    const Executor *executor;
    guint command_index;
    RunOutputs references[MAX_REFERENCE_RUNS];
    int reference_count;
    Row *original_times;
    ExecutionStatus original_status;
    double spent_s;
} CommandVerifier;

/* A patch that is being verified. */
typedef struct {
    PatchVerification *patch;
    int build_index;
    int run_count;               /* of the current command */
    bool masks_variation;        /* one of those runs agreed with no adjacent reference */
    OutputComparison comparison; /* of the earlier commands */
} PatchProgress;

static void add_time(Row *row, double seconds) {
    GArray *samples = g_array_new(false, false, sizeof(double));
    estimate_add_round(row, g_array_append_val(samples, seconds));
}

static const char *describe_command(const CommandVerifier *verifier) {
    return verifier->command_index ? text(" for CHECK entry %u", verifier->command_index) : "";
}

static void withdraw_patch(PatchVerification *patch, const char *reason) {
    patch->state = PATCH_WITHDRAWN;
    patch->reason = reason;
}

/* Adds a reference run. Returns false if the original fails or times out. */
static bool run_original(CommandVerifier *verifier) {
    const Executor *executor = verifier->executor;
    Execution execution =
        executor->run_command(executor->context, ORIGINAL_BUILD_INDEX, verifier->command_index);
    verifier->original_status = execution.status;
    if (execution.status != EXECUTION_OK)
        return false;
    if (verifier->reference_count == MAX_REFERENCE_RUNS)
        run_outputs_discard(&verifier->references[--verifier->reference_count]);
    verifier->references[verifier->reference_count++] = execution.outputs;
    verifier->spent_s += execution.seconds;
    add_time(verifier->original_times, execution.seconds);
    return true;
}

/* Compares `outputs` with the last `reference_count` references. Returns true if they agree. */
static bool compare_with_references(const CommandVerifier *verifier, const PatchProgress *progress,
                                    const RunOutputs *outputs, int reference_count) {
    PatchVerification *patch = progress->patch;
    patch->comparison = progress->comparison;
    outputs_compare(verifier->references + verifier->reference_count - reference_count,
                    reference_count, outputs, patch->rounding, &patch->comparison);
    return !patch->comparison.difference;
}

/* A program that is seeded from the clock agrees with the original's previous or next run, so its
 * results are compared in full. Otherwise the tokens that vary between the references are masked,
 * and the original runs again while the outputs differ. */
static void compare_with_reruns(CommandVerifier *verifier, PatchProgress *progress,
                                const RunOutputs *outputs) {
    PatchVerification *patch = progress->patch;
    for (int rerun_count = 0;; rerun_count++) {
        if (!progress->masks_variation && compare_with_references(verifier, progress, outputs, 1))
            return;
        progress->masks_variation |= rerun_count > 0;
        if (progress->masks_variation &&
            compare_with_references(verifier, progress, outputs, verifier->reference_count))
            return;
        if (rerun_count >= (verifier->spent_s < time_budget_s ? 4 : 2) || !run_original(verifier))
            break;
    }
    withdraw_patch(patch, text("the patched program's results%s differ in %s",
                               describe_command(verifier), patch->comparison.difference));
}

static void run_patched(CommandVerifier *verifier, PatchProgress *progress) {
    const Executor *executor = verifier->executor;
    PatchVerification *patch = progress->patch;
    Execution execution =
        executor->run_command(executor->context, progress->build_index, verifier->command_index);
    progress->run_count++;
    if (execution.status != EXECUTION_OK) {
        withdraw_patch(patch, text("the patched program %s%s",
                                   execution.status == EXECUTION_FAILED ? "fails" : "times out",
                                   describe_command(verifier)));
        return;
    }
    verifier->spent_s += execution.seconds;
    if (!verifier->command_index) {
        patch->before = verifier->original_times;
        patch->after = patch->after ? patch->after : row_new();
        add_time(patch->after, execution.seconds);
    }
    compare_with_reruns(verifier, progress, &execution.outputs);
    run_outputs_discard(&execution.outputs);
}

static bool is_patch_slower(const PatchVerification *patch) {
    return estimate_ratio(patch->after, patch->before, NAN).lo > 1;
}

/* Within the time budget, the timed command runs five times, or up to ten to confirm a slowdown.
 * Past it, it runs three times if the patch may be slower, and otherwise once, like each CHECK
 * command. */
static bool needs_another_run(const CommandVerifier *verifier, const PatchProgress *progress) {
    const PatchVerification *patch = progress->patch;
    if (patch->state == PATCH_WITHDRAWN || verifier->original_status != EXECUTION_OK)
        return false;
    if (!progress->run_count || verifier->command_index)
        return !progress->run_count;
    if (verifier->spent_s < time_budget_s)
        return progress->run_count < (is_patch_slower(patch) ? 10 : 5);
    return progress->run_count < (patch->after->time_s > 1.03 * patch->before->time_s ? 3 : 1);
}

static void finish_command(const CommandVerifier *verifier, PatchProgress *progress) {
    PatchVerification *patch = progress->patch;
    progress->comparison = patch->comparison;
    progress->run_count = 0;
    progress->masks_variation = false;
    if (patch->state == PATCH_WITHDRAWN)
        return;
    if (verifier->original_status != EXECUTION_OK) {
        bool failed = verifier->original_status == EXECUTION_FAILED;
        patch->original_failed |= failed;
        patch->reason = text("the original program %s%s", failed ? "fails" : "outlasts TIMEOUT",
                             describe_command(verifier));
    } else if (!verifier->command_index && is_patch_slower(patch)) {
        withdraw_patch(patch,
                       text("the patched program is slower: %s against %s",
                            format_time(patch->after->time_s), format_time(patch->before->time_s)));
    }
}

/* Alternates between the original and the patched programs. */
static void verify_command(const Executor *executor, guint command_index, GPtrArray *progresses) {
    CommandVerifier verifier = {executor, command_index, .original_times = row_new()};
    for (bool has_run = true; has_run;) {
        has_run = false;
        EACH (PatchProgress, progress, progresses) {
            if (!needs_another_run(&verifier, progress))
                continue;
            if (verifier.reference_count > progress->run_count || run_original(&verifier))
                run_patched(&verifier, progress);
            has_run = true;
        }
    }
    EACH (PatchProgress, progress, progresses)
        finish_command(&verifier, progress);
    for (int run = 0; run < verifier.reference_count; run++)
        run_outputs_discard(&verifier.references[run]);
}

/* Returns the index of the first patch that is the same as `patches[index]`. */
static int find_identical_patch(const PatchVerification *patches, int index) {
    int first = 0;
    while (patches[first].rounding != patches[index].rounding ||
           !equal(read_file(patches[first].path), read_file(patches[index].path)))
        first++;
    return first;
}

void verification_run(const Executor *executor, PatchVerification *patches, int patch_count) {
    g_autoptr(GPtrArray) progresses = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < patch_count; i++) {
        if (find_identical_patch(patches, i) < i)
            continue;
        const char *error = executor->build_patch(executor->context, i, patches[i].path);
        if (error)
            withdraw_patch(&patches[i], error);
        else
            add(progresses, NEW(PatchProgress, &patches[i], i));
    }
    for (guint command_index = 0; command_index < executor->command_count; command_index++)
        verify_command(executor, command_index, progresses);
    EACH (const PatchProgress, progress, progresses) {
        PatchVerification *patch = progress->patch;
        if (patch->reason)
            continue;
        if (comparison_has_result(&patch->comparison))
            patch->state = PATCH_VERIFIED;
        else
            patch->reason = "the program prints and writes no result that can be compared";
    }
    for (int i = 0; i < patch_count; i++) {
        PatchVerification result = patches[find_identical_patch(patches, i)];
        result.path = patches[i].path;
        patches[i] = result;
    }
}
