#include "run/project_executor.h"
#include "base/files.h"
#include "run/hyperfine.h"
#include "run/run_outputs.h"

#include <errno.h>
#include <unistd.h>

static const char *get_copy_name(int build_index) {
    return build_index == ORIGINAL_BUILD_INDEX ? "original" : text("patched%d", build_index);
}

/* A copy holds a source that links out of the project as a regular file. This moves it to the
 * link's target in `copy`, where a patch expects it, and links to it again. */
static void restore_links(const Program *program, const char *copy) {
    const Project *project = program->project;
    EACH (const SourceFile, file, program->files) {
        if (project_get_patch_refusal(project, file->name))
            continue;
        const char *path = project_file(project, copy, file->name),
                   *target =
                       project_path(project, text("%s%s/%s", copy, project->patch_directory,
                                                  project_get_patch_name(project, file->name)));
        if (equal(path, absolute(target)))
            continue;
        make_folder(folder_of(target));
        if (rename(path, target) || symlink(target, path))
            die("cannot link %s to %s: %s", path, target, g_strerror(errno));
    }
}

static const char *build_patch(void *context, int build_index, const char *patch_path) {
    const Project *project = ((const Program *)context)->project;
    const char *copy = get_copy_name(build_index);
    project_copy(project, "source", copy);
    restore_links(context, copy);
    Finished applied =
        process_run(LIST("patch", "--binary", "-p1", "-i", absolute(patch_path)),
                    project_path(project, text("%s%s", copy, project->patch_directory)));
    if (!applied.ok)
        return text("it does not apply: %s%s", applied.output, applied.errors);
    const char *log = project_build(project, copy, NULL);
    const char *error = log ? strstr(log, "error") : NULL;
    return log ? text("the patched program does not build: %.300s", error ? error : log) : NULL;
}

static Execution run_command(void *context, int build_index, guint command_index) {
    static unsigned run_count;
    const Program *program = context;
    const Project *project = program->project;
    if (command_index == TUNED_COMMAND_INDEX && !program->profile.finished)
        return (Execution){EXECUTION_TIMED_OUT};
    /* The margin keeps noise from failing a program that ended just within TIMEOUT. */
    double timeout_s = 3 * testbed_timeout(project->testbed);
    const char *copy = get_copy_name(build_index);
    const char *const *argv = project_command(project, copy, command_index, false);
    double deadline = now() + timeout_s, seconds = hyperfine_time(argv, 1, timeout_s);
    if (isnan(seconds))
        return (Execution){now() >= deadline ? EXECUTION_TIMED_OUT : EXECUTION_FAILED};
    RunLocations locations = {project_path(project, "output"), project_path(project, "errors"),
                              project_path(project, "run"), project_path(project, copy),
                              project->home};
    const char *storage_directory = project_path(project, text("outputs/%u", run_count++));
    return (Execution){EXECUTION_OK, seconds, run_outputs_collect(&locations, storage_directory)};
}

Executor project_executor_create(Program *program) {
    return (Executor){program, build_patch, run_command, program->project->run_commands->len};
}

RoundTotals measure_patched_totals(const Program *program) {
    return program->profile.finished ? profile_measure_totals(program->project, get_copy_name(0))
                                     : (RoundTotals){0};
}
