/* Collects what one run of a program printed, wrote and deleted. */
#ifndef RUN_OUTPUTS_H
#define RUN_OUTPUTS_H

#include "analysis/outputs.h"

typedef struct {
    const char *stdout_path, *stderr_path;
    const char *run_root;     /* the tree after the run: a copy of `build_root` with its mtimes */
    const char *build_root;   /* the tree before the run */
    const char *working_path; /* the working directory's absolute path within each tree */
} RunLocations;

/* Moves the streams and each created or changed file into the new directory `storage_directory`,
 * which must be on the same file system. */
RunOutputs run_outputs_collect(const RunLocations *locations, const char *storage_directory);

/* Deletes the stored files, and frees the table. */
void run_outputs_discard(RunOutputs *outputs);

#endif
