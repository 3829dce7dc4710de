/* Verifies patches on the whole program: each must build, agree with the original on every run
 * command, and not be slower. */
#ifndef VERIFICATION_H
#define VERIFICATION_H

#include "analysis/outputs.h"
#include "results/patch_file.h"
#include "results/row.h"

enum { ORIGINAL_BUILD_INDEX = -1 };

typedef enum { EXECUTION_OK, EXECUTION_FAILED, EXECUTION_TIMED_OUT } ExecutionStatus;

typedef struct {
    ExecutionStatus status;
    double seconds;
    RunOutputs outputs; /* from run_outputs_collect; set only with EXECUTION_OK */
} Execution;

/* Builds and runs the programs. `build_index` is a patch's index, or ORIGINAL_BUILD_INDEX. */
typedef struct {
    void *context;
    /* Applies the patch and builds the result. Returns an error message, or null. */
    const char *(*build_patch)(void *context, int build_index, const char *patch_path);
    Execution (*run_command)(void *context, int build_index, guint command_index);
    guint command_count; /* command 0 is the tuned one, and is timed; the others are CHECK's */
} Executor;

typedef struct {
    const char *path;
    Rounding rounding;

    /* The remaining members are results. */
    PatchState state;
    const char *reason;          /* why `state` is not PATCH_VERIFIED */
    bool original_failed;        /* on one of the commands, so the patch is unverified */
    Row *before, *after;         /* the times of command 0; null if it was not timed */
    OutputComparison comparison; /* summed over the commands */
} PatchVerification;

/* Verifies `patch_count` patches, which share the original's runs. Patches with the same contents
 * are built and run once. */
void verification_run(const Executor *executor, PatchVerification *patches, int patch_count);

#endif
