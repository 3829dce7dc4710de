/* The scratch directory's copies of a program, and the names of the files in them. */
#include "run/project.h"
#include "base/files.h"
#include "run/project_import.h"
#include "run/shell.h"
#include "toolchain/build.h"

#include <errno.h>
#include <unistd.h>

const char *project_path(const Project *project, const char *name) {
    return text("%s/%s", project->scratch, name);
}

const char *project_file(const Project *project, const char *copy, const char *name) {
    return text("%s/%s%s%s%s", project->scratch, copy, project->home, *name ? "/" : "", name);
}

static void must(const char *const *argv, const char *what) {
    Finished done = process_run(argv, NULL);
    if (!done.ok)
        die("%s: %s", what, done.errors);
}

void project_copy(const Project *project, const char *from, const char *to) {
    to = project_path(project, to);
    must(LIST("rm", "-rf", to), "cannot delete a copy of the program");
    if (from)
        must(LIST("cp", "-a", "--reflink=auto", project_path(project, from), to),
             "cannot copy the program");
    make_folder(to);
}

static void install_tools(const Project *project) {
    const Toolchain *toolchain = &project->testbed->toolchain;
    Unit *probe = unit_shipped(toolchain, UNIT_PROBE, "bench/runtime");
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    add(units, probe), add(units, project->testbed->runtime);
    build_units(toolchain, units);
    if (probe->error)
        die("offbench's runtime does not build:\n%s", probe->log);

    const char *tools = project_path(project, "tools"), *problem = "cannot copy offbench's tools";
    make_folder(text("%s/bin", tools));
    must(LIST("cp", unit_product(probe, "probe.so"), text("%s/libobprobe.so", tools)), problem);
    must(LIST("cp", unit_product(probe, "reader"), text("%s/reader", tools)), problem);
    must(LIST("cp", unit_product(probe, "sandbox"), text("%s/sandbox", tools)), problem);
    must(LIST("cp", unit_product(probe, "sandbox.so"), text("%s/libobsandbox.so", tools)), problem);
    g_autoptr(GPtrArray) flags = split(toolchain->cflags, " ");
    EACH (const char, flag, flags)
        flags->pdata[flag_index] = (void *)shell_quote(replace(flag, "\x1f", " "));
    write_file(text("%s/settings", tools),
               text("%smore=(%s)\n", read_file(unit_product(probe, "settings")), join(flags, " ")));
    for (const char *const *name = LIST("cc", "c++", "clang", "clang++", "gcc", "g++"); *name;
         name++)
        if (symlink(text("%s/scripts/compiler.sh", home()), text("%s/bin/%s", tools, *name)))
            die("%s: %s", problem, g_strerror(errno));
}

Project *project_open(const Testbed *testbed) {
    const Settings *settings = &testbed->settings;
    const char *path = absolute(settings->program),
               *missing_feature = toolchain_lacks(&testbed->toolchain, "libclang");
    bool is_directory = g_file_test(path, G_FILE_TEST_IS_DIR);
    if (!exists(path))
        die("there is no file or folder %s", settings->program);
    if (testbed->toolchain.prebuilt || missing_feature)
        die("a PROGRAM %s", testbed->toolchain.prebuilt ? "needs a compiler, and this pack has none"
                                                        : missing_feature);
    const char *directory = resolve_links(is_directory ? path : folder_of(path)),
               *target = resolve_links(path);
    bool links_outside = !is_directory && !get_relative_path(target, directory);
    Project *project = NEW(Project, testbed, valid_text(name_of(path)), directory,
                           links_outside ? folder_of(target) : directory, process_scratch(),
                           settings->build, shell_split_commands(settings->check));
    if (strpbrk(project->scratch, " :"))
        die("TMPDIR is %s, but LD_PRELOAD needs a path without a space or a colon",
            folder_of(project->scratch));
    g_ptr_array_insert(project->run_commands, TUNED_COMMAND_INDEX,
                       (void *)(*settings->run ? settings->run : settings->args));
    if (is_directory)
        project_import_directory(project);
    else
        project_import_source(project, name_of(path));
    install_tools(project);
    return project;
}

const char *project_get_source_name(const Project *project, const char *copy, const char *path) {
    const char *copy_directory = project_file(project, copy, "");
    if (!g_path_is_absolute(path))
        path = project_file(project, copy, path);
    else if (!get_relative_path(path, project->scratch))
        path = text("%s%s", project_path(project, copy), path);
    path = resolve_links(path);
    const char *name = get_relative_path(path, copy_directory);
    /* A link that the build made may hold the original's path. */
    return name || get_relative_path(path, project->scratch)
               ? name
               : get_relative_path(path, project->home);
}

const char *project_get_patch_name(const Project *project, const char *name) {
    return get_relative_path(resolve_links(text("%s/%s", project->home, name)),
                             project->patch_directory);
}

const char *project_get_patch_refusal(const Project *project, const char *name) {
    if (!exists(project_file(project, "source", name)))
        return "its file is made by the build";
    return project_get_patch_name(project, name)
               ? NULL
               : text("its file is %s, and a patch changes only files in %s",
                      valid_text(resolve_links(text("%s/%s", project->home, name))),
                      valid_text(project->patch_directory));
}
