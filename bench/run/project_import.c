#include "run/project_import.h"
#include "base/files.h"
#include "run/shell.h"

#define SOURCE_EXTENSIONS "\\.(c|cc|cpp|cxx|C|c\\+\\+)$"

/* Copies `path` to its absolute path in the copy "source". `find_tests`, if any, select files. */
static Finished try_import(const Project *project, const char *path,
                           const char *const *find_tests) {
    g_autoptr(GPtrArray) argv = g_ptr_array_new();
    add(argv, "bash"), add(argv, text("%s/scripts/copy.sh", home())),
        add(argv, project_path(project, "source")), add(argv, path);
    while (find_tests && *find_tests)
        add(argv, *find_tests++);
    add(argv, NULL);
    return process_run((const char **)argv->pdata, NULL);
}

static void import_path(const Project *project, const char *path, const char *const *find_tests) {
    Finished result = try_import(project, path, find_tests);
    if (!result.ok)
        die("%s: %s", path, result.errors);
}

/* Imports what makefiles and commands name beside the project, such as ../common, so that its
 * sources are rebuilt for the device too. */
static void import_neighbours(const Project *project) {
    const char *named =
        process_run(LIST("grep", "-rIo", "--include=*[Mm]ake*", "--include=*.mk", "--include=*.sh",
                         "--include=*.def*", "-E", "(\\.\\./)+[-+[:alnum:]_./]+", "."),
                    project_file(project, "source", ""))
            .output;
    g_autoptr(GPtrArray) lines = split(named, "\n");
    g_autoptr(GPtrArray) words =
        split(text("%s %s", project->build, join(project->run_commands, " ")), " \t=<>;&|'\"");
    EACH (const char, word, words)
        if (strstr(word, "../"))
            add(lines, text("./-:%s", strstr(word, "../")));
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    EACH (const char, line, lines) {
        const char *relative = strrchr(line, ':') + 1,
                   *file = text("%s/%.*s", project->home, (int)(relative - line - 1), line);
        const char *path = keep(g_canonicalize_filename(relative, folder_of(file)));
        bool apart = !g_str_has_prefix(text("%s/", project->home), text("%s/", path)) &&
                     !g_str_has_prefix(path, text("%s/", project->home));
        if (apart && !equal(path, "/") && exists(path) && !contains(taken, path))
            try_import(project, path, NULL);
        add(taken, path);
    }
}

/* Returns `arguments` quoted for the shell. The program runs in another directory, so an argument
 * that names an existing file or directory becomes an absolute path. */
static const char *quote_arguments(const char *arguments) {
    g_auto(GStrv) words = NULL;
    GError *error = NULL;
    if (*arguments && !g_shell_parse_argv(arguments, NULL, &words, &error))
        die("the arguments %s cannot be split into words: %s", arguments, error->message);
    const char *result = "";
    for (char **word = words; word && *word; word++) {
        /* A number that is also a directory's name is taken as a number. */
        bool is_path = g_file_test(*word, G_FILE_TEST_IS_REGULAR) ||
                       (g_file_test(*word, G_FILE_TEST_IS_DIR) &&
                        strspn(*word, G_CSET_DIGITS) < strlen(*word));
        result = text("%s %s", result, shell_quote(is_path ? absolute(*word) : *word));
    }
    return result;
}

/* Returns the absolute paths of `source`, which is relative to the project, and of its headers. */
static GPtrArray *list_dependencies(const Project *project, const char *source) {
    Finished result = process_run(
        LIST(project->testbed->toolchain.cc, "-MM", "-MG", "-D_OPENMP", source), project->home);
    GPtrArray *paths = split(replace(result.output, "\\ ", "\x1f"), " \\\n");
    add(paths, source);
    EACH (const char, path, paths)
        paths->pdata[path_index] =
            (void *)keep(g_canonicalize_filename(replace(path, "\x1f", " "), project->home));
    return paths;
}

static void import_if_missing(const Project *project, const char *path) {
    const char *name = get_relative_path(path, project->home);
    if (name && exists(path) && !exists(project_file(project, "source", name)))
        import_path(project, path, NULL);
}

/* The source's directory may be far too large to copy, so this copies only the source, its headers
 * and the small files beside it. The overlay shows the rest. */
void project_import_source(Project *project, const char *file_name) {
    const char *source = text("./%s", file_name), *given_path = project->testbed->settings.program;
    if (g_regex_match_simple("\\.f(or|90|95|03|08)?$", file_name, G_REGEX_CASELESS | G_REGEX_RAW,
                             0))
        die("%s is Fortran, and offbench reads only C and C++", given_path);
    if (!g_regex_match_simple(SOURCE_EXTENSIONS, file_name, G_REGEX_RAW, 0))
        die("PROGRAM must be a C or C++ source or a project's folder, and %s is neither",
            given_path);
    g_autoptr(GPtrArray) dependencies = list_dependencies(project, source);
    /* copy.sh keeps a symbolic link only if its target is already in the copy. */
    EACH (const char, path, dependencies)
        if (!equal(resolve_links(path), path))
            import_if_missing(project, resolve_links(path));
    import_path(project, project->home, LIST("-maxdepth", "1", "-size", "-4097k"));
    EACH (const char, path, dependencies)
        import_if_missing(project, path);

    const char *executable =
        shell_quote(text("%.*s", (int)(strrchr(source, '.') - source), source));
    if (!*project->build)
        project->build = text("\"$%s\" %s -o %s", g_str_has_suffix(source, ".c") ? "CC" : "CXX",
                              shell_quote(source), executable);
    if (!*project->testbed->settings.run)
        EACH (const char, arguments, project->run_commands)
            project->run_commands->pdata[arguments_index] =
                (void *)text("%s%s", executable, quote_arguments(arguments));
}

/* `build_directory` is relative to the project, or absolute. */
static const char *get_cmake_cache_path(const Project *project, const char *build_directory) {
    return text("%s/CMakeCache.txt", keep(g_canonicalize_filename(build_directory, project->home)));
}

/* Returns the command that configures `build_directory` with offbench's compiler. If the user has
 * configured it, their generator, build type and project options are kept. */
static const char *format_cmake_command(const Project *project, const char *build_directory) {
    const char *command = text("cmake -S . -B %s", shell_quote(build_directory)),
               *cache_path = get_cmake_cache_path(project, build_directory);
    g_autoptr(GPtrArray) lines = split(exists(cache_path) ? read_file(cache_path) : "", "\n");
    g_autoptr(GRegex) option = g_regex_new("^(CMAKE_BUILD_TYPE|CMAKE_PREFIX_PATH|(?!CMAKE_|OpenMP_|"
                                           "MPI)\\w+):(BOOL|STRING|UNINITIALIZED)=",
                                           G_REGEX_RAW, 0, NULL);
    EACH (const char, line, lines)
        if (g_str_has_prefix(line, "CMAKE_GENERATOR:"))
            command = text("%s -G %s", command, shell_quote(strchr(line, '=') + 1));
        else if (g_regex_match(option, line, 0, NULL))
            command = text("%s -D%s", command, shell_quote(line));
    return command;
}

/* Returns the first word of BUILD that names a configured CMake build directory; "." if the project
 * is configured in its source directory; or null. */
static const char *find_cmake_directory(const Project *project) {
    g_autoptr(GPtrArray) words = split(text("%s .", project->build), " \t=;&|()'\"");
    EACH (const char, word, words) {
        /* The directory may be joined to -B or -C. */
        const char *directory =
            g_regex_match_simple("^-[BC].", word, G_REGEX_RAW, 0) ? word + 2 : word;
        if (exists(get_cmake_cache_path(project, directory)))
            return directory;
    }
    return NULL;
}

/* A CMake cache names the user's compiler, so copy.sh omits it. This makes BUILD configure the
 * build directory that it uses, inside or outside the project, unless it already does. */
static void reconfigure_cmake_directory(Project *project) {
    const char *directory = find_cmake_directory(project);
    if (!directory)
        return;
    const char *path = resolve_links(folder_of(get_cmake_cache_path(project, directory)));
    if (!exists(text("%s%s", project_path(project, "source"), path)))
        import_path(project, path, NULL);
    if (!g_regex_match_simple("\\bcmake\\s+(?!\\s|--build|--install)", project->build, G_REGEX_RAW,
                              0))
        project->build =
            text("%s || exit\n%s", format_cmake_command(project, directory), project->build);
}

static const char *get_default_build(const Project *project) {
    if (exists(project_file(project, "source", "Makefile")))
        return "make";
    if (exists(project_file(project, "source", "CMakeLists.txt"))) {
        const char *directory = exists(get_cmake_cache_path(project, ".")) ? "." : "build";
        return text("%s && cmake --build %s", format_cmake_command(project, directory), directory);
    }
    return exists(project_file(project, "source", "meson.build"))
               ? "meson setup build && meson compile -C build"
               : "make";
}

void project_import_directory(Project *project) {
    if (!*project->testbed->settings.run)
        die("a project needs the command that runs it, such as RUN='./solver input.dat'");
    import_path(project, project->home, NULL);
    import_neighbours(project);
    if (!*project->build)
        project->build = get_default_build(project);
    else if (exists(project_file(project, "source", "CMakeLists.txt")))
        reconfigure_cmake_directory(project);
}
