/* Runs the user's BUILD and RUN commands in the sandbox, which redirects their writes to a copy. */
#include "base/files.h"
#include "run/project.h"
#include "run/shell.h"
#include "runtime/common/channel.h"

static const char *quote_path(const Project *project, const char *name) {
    return shell_quote(project_path(project, name));
}

/* Several copies can be built at once, so each has its own script and log. */
static const char *get_command_file(const Project *project, const char *copy, const char *name) {
    const char *directory = project_path(project, text("commands/%s", copy));
    make_folder(directory);
    return text("%s/%s", directory, name);
}

/* Writes a script that runs `preamble` and `command` in `copy`, and returns the arguments that
 * start it. Paths in `built_copy`, which a build may have embedded, also lead to `copy`. */
static const char *const *write_script(const Project *project, const char *copy,
                                       const char *built_copy, const char *preamble,
                                       const char *command) {
    const char *tools = quote_path(project, "tools"),
               *path = get_command_file(project, copy, "script");
    GString *script = g_string_new("exec </dev/null\n");
    g_string_append_printf(
        script,
        "cd %s || exit\n"
        "export OFFBENCH_TOOLS=%s OFFBENCH_ROOT=%s OFFBENCH_COPY=$PWD PATH=%s/bin:$PATH\n"
        "export {,OMPI_,MPICH_}CC=%s/bin/cc {,OMPI_,MPICH_}CXX=%s/bin/c++ CCACHE_DISABLE=1\n"
        "export CUDA_CACHE_PATH=%s\n",
        shell_quote(project_file(project, copy, "")), tools, quote_path(project, copy), tools,
        tools, tools, quote_path(project, "cuda-cache"));
    if (!strstr(project->testbed->setup.environment, "KMP_TEAMS_THREAD_LIMIT="))
        g_string_append(script, "unset KMP_TEAMS_THREAD_LIMIT\n");
    g_string_append_printf(script, "%s\n%s\n", preamble, command);
    write_file(path, keep(g_string_free(script, false)));
    const char *argv[] = {project_path(project, "tools/sandbox"),
                          project_path(project, copy),
                          project_path(project, built_copy),
                          "bash",
                          path,
                          NULL};
    return g_memdup2(argv, sizeof argv);
}

ProjectBuild project_start_build(const Project *project, const char *copy, const char *notes) {
    if (notes)
        project_copy(project, NULL, notes);
    const char *log_path = get_command_file(project, copy, "log"),
               *preamble = text("exec >%s 2>&1\nexport OFFBENCH_NOTES=%s", shell_quote(log_path),
                                notes ? quote_path(project, notes) : "");
    write_file(log_path, "");
    return (ProjectBuild){copy,
                          process_start(write_script(project, copy, copy, preamble, project->build),
                                        NULL, OB_CHANNEL_FD),
                          now()};
}

const char *project_finish_build(const Project *project, ProjectBuild *build, double timeout_s) {
    const char *copy = build->copy;
    /* A build that has ended while another was awaited is not late. */
    double deadline = fmax(build->start_time + timeout_s, now() + 1);
    while (process_line(&build->process, deadline))
        continue;
    int status;
    const char *sandbox_errors = process_stop(&build->process, &status);
    if (now() >= deadline)
        return text("BUILD: error: it had not ended after %.0f s", timeout_s);
    const char *log =
        valid_text(text("%s%s", sandbox_errors, read_file(get_command_file(project, copy, "log"))));
    log = replace(log, text("%s/", project_file(project, copy, "")), "");
    return status ? replace(replace(log, project_path(project, "tools/bin/"), ""),
                            project_path(project, copy), "")
                  : NULL;
}

const char *project_build(const Project *project, const char *copy, const char *notes) {
    ProjectBuild build = project_start_build(project, copy, notes);
    return project_finish_build(project, &build, INFINITY);
}

const char *const *project_command(const Project *project, const char *copy, guint command_index,
                                   bool probing) {
    const char *preamble =
        text("exec >%s 2>%s", quote_path(project, "output"), quote_path(project, "errors"));
    project_copy(project, copy, "run");
    project_copy(project, NULL, "ledgers");
    if (probing)
        preamble = text(
            "%s\nexport OFFBENCH_LEDGERS=%s OFFBENCH_PLAN=%s OFFBENCH_CHANNEL=/proc/$$/fd/%d",
            preamble, quote_path(project, "ledgers"), quote_path(project, "plan"), OB_CHANNEL_FD);
    return write_script(project, "run", copy, preamble,
                        project->run_commands->pdata[command_index]);
}

const char *project_fate(const Project *project, int wait_status) {
    const char *said =
        process_run(LIST("tail", "-qc", "2000", "output", "errors"), project->scratch).output;
    said = replace(valid_text(said), get_command_file(project, "run", ""), "");
    said = replace(said, text("%s/", project->scratch), "");
    /* The shell reports a signal as an exit status, and in a line of its own. */
    int number = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) - 128 : 0;
    g_autoptr(GRegex) report = g_regex_new("^script: line \\d+: +(\\d+ .*)?|^OMP: (Hint|Warning).*",
                                           G_REGEX_MULTILINE, 0, NULL);
    return process_fate(number > 0 && number < 32 ? number : wait_status,
                        keep(g_regex_replace_literal(report, said, -1, 0, "", 0, NULL)));
}
