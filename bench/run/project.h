/* A user's program, which is built and run in copies. Whatever its commands write, at any path, is
 * stored at that absolute path in the copy. */
#ifndef PROJECT_H
#define PROJECT_H

#include "base/process.h"
#include "run/testbed.h"

enum { TUNED_COMMAND_INDEX = 0 };

typedef struct {
    const Testbed *testbed;
    const char *name;            /* of its source or its folder */
    const char *home;            /* the user's directory, without symbolic links */
    const char *patch_directory; /* `home`, unless a one-source program is a link out of that */
    const char *scratch;         /* holds the copies, and is deleted however offbench ends */
    const char *build;           /* shell command */
    GPtrArray *run_commands;     /* shell commands: the tuned one, then one for each CHECK entry */
} Project;

/* Builds offbench's tools, and takes the copy "source", from which the others are made. */
Project *project_open(const Testbed *testbed);

/* A path in the scratch folder. */
const char *project_path(const Project *project, const char *name);

/* A user's file in one of the copies, which holds the user's folder at its absolute path. */
const char *project_file(const Project *project, const char *copy, const char *name);

/* Returns the name within the project of the source that a build of `copy` knows as `path`, with
 * symbolic links resolved; or null if it lies outside the project. */
const char *project_get_source_name(const Project *project, const char *copy, const char *path);

/* Returns the path within `patch_directory` of the file that the source `name` is or links to; or
 * null if that lies outside. */
const char *project_get_patch_name(const Project *project, const char *name);

/* Returns why `patch -p1` in `patch_directory` could not change the source `name`, or null. */
const char *project_get_patch_refusal(const Project *project, const char *name);

/* Replaces a folder there by a copy of another; or by an empty one, if `from` is null. */
void project_copy(const Project *project, const char *from, const char *to);

/* Returns all that a failed build said, or null. With `notes`, each source's flags and syntax go
 * into that folder. */
const char *project_build(const Project *project, const char *copy, const char *notes);

/* The same in two halves, so that several copies are built at once. */
typedef struct {
    const char *copy;
    Process process;
    double start_time;
} ProjectBuild;
ProjectBuild project_start_build(const Project *project, const char *copy, const char *notes);
const char *project_finish_build(const Project *project, ProjectBuild *build, double timeout_s);

/* Readies the folder "run" as a fresh copy of one that was built, and returns the command that runs
 * run_commands[command_index] there. Its standard output goes to "output". With `probing`, the
 * probe keeps its ledgers in "ledgers", follows "plan", and talks on descriptor OB_CHANNEL_FD. */
const char *const *project_command(const Project *project, const char *copy, guint command_index,
                                   bool probing);

/* How the last run ended, with the most telling line that it printed. */
const char *project_fate(const Project *project, int wait_status);

#endif
