/* Redirects libc's functions that start a program, and keeps the overlay active in that program
 * whatever environment it is given. Buffers are on the stack, because callers use vfork. */
#include "interpose.h"

#include <elf.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The arguments of posix_spawn that exec lacks. */
struct spawn_options {
    pid_t *pid;
    const void *actions, *attributes;
};

struct launch {
    const char *path;
    char *const *arguments, *const *environment;
    bool searches_path;
    const struct spawn_options *spawn; /* null for exec */
};

/* Returns the first executable file `name` on PATH, in `buffer`; or `name` if there is none. */
static const char *search_path(const char *name, char buffer[PATH_MAX]) {
    const char *directories = getenv("PATH");
    for (const char *start = directories ? directories : "/bin:/usr/bin", *end;; start = end + 1) {
        end = strchrnul(start, ':');
        snprintf(buffer, PATH_MAX, "%.*s%s/%s", (int)(end - start), start, end == start ? "." : "",
                 name);
        struct stat status;
        if (!stat(buffer, &status) && S_ISREG(status.st_mode) && !access(buffer, X_OK))
            return buffer;
        if (!*end)
            return name;
    }
}

/* The dynamic loader, which ldd runs, has no interpreter either, but it does preload libraries. */
static bool is_statically_linked(const char *path) {
    if (!fnmatch("ld*.so.[0-9]", basename(path), 0))
        return false;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    Elf64_Ehdr header;
    bool is_static = read(file, &header, sizeof header) == sizeof header &&
                     !memcmp(header.e_ident, ELFMAG, SELFMAG);
    for (size_t index = 0; is_static && index < header.e_phnum; index++) {
        Elf64_Phdr segment;
        off_t offset = (off_t)(header.e_phoff + index * sizeof segment);
        is_static = pread(file, &segment, sizeof segment, offset) != sizeof segment ||
                    segment.p_type != PT_INTERP;
    }
    close(file);
    return is_static;
}

/* Returns true if the kernel, which sees no overlay, finds the same file at both paths. */
static bool is_same_file(const char *first_path, const char *second_path) {
    struct stat first, second;
    return !syscall(SYS_newfstatat, AT_FDCWD, first_path, &first, 0) &&
           !syscall(SYS_newfstatat, AT_FDCWD, second_path, &second, 0) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool is_assignment_to(const char *assignment, const char *variable) {
    size_t length = strlen(variable);
    return !strncmp(assignment, variable, length) && assignment[length] == '=';
}

/* Returns true if `item` is an element of the colon-separated `list`. */
static bool list_contains(const char *list, const char *item) {
    for (const char *match = list; (match = strstr(match, item)); match++)
        if ((match == list || match[-1] == ':') && strchr(":", match[strlen(item)]))
            return true;
    return false;
}

/* The dynamic loader sees no overlay either, so each of `directories` that exists in the upper
 * layer is preceded by its path there. Writes that assignment of LD_LIBRARY_PATH like snprintf, and
 * returns its length. */
static size_t format_library_path(char *buffer, size_t size, const char *directories) {
    size_t length = snprintf(buffer, size, "LD_LIBRARY_PATH=");
    for (const char *start = directories, *end;; start = end + 1) {
        end = strchrnul(start, ':');
        char directory[PATH_MAX];
        snprintf(directory, sizeof directory, "%.*s", (int)(end - start), start);
        const char *path = directory;
        struct overlay_entry entry;
        bool needs_upper = *start == '/' &&
                           overlay_resolve_path(&entry, AT_FDCWD, &path, OVERLAY_READ, true) &&
                           entry.upper_mode && !list_contains(directories, entry.upper_path);
        bool fits = length < size;
        length += snprintf(fits ? buffer + length : NULL, fits ? size - length : 0, "%s%s%s%s",
                           needs_upper ? entry.upper_path : "", needs_upper ? ":" : "", directory,
                           *end ? ":" : "");
        if (!*end)
            return length;
    }
}

static int call_next_launcher(const struct launch *launch);

/* Starts `launch` with the overlay's variables in its environment. Returns an error number. */
static int launch_with_overlay(struct launch launch) {
    const struct overlay_config *config = overlay_get_config();
    size_t count = 0;
    while (launch.environment && launch.environment[count])
        count++;
    char *environment[count + 4], **output = environment;
    const char *preloads = "", *library_directories = NULL;
    for (size_t index = 0; index < count; index++) {
        const char *assignment = launch.environment[index];
        if (is_assignment_to(assignment, "LD_PRELOAD"))
            preloads = strchr(assignment, '=') + 1;
        else if (is_assignment_to(assignment, "LD_LIBRARY_PATH"))
            library_directories = strchr(assignment, '=') + 1;
        else if (!is_assignment_to(assignment, OVERLAY_VARIABLE))
            *output++ = launch.environment[index];
    }
    char library[PATH_MAX + sizeof OVERLAY_LIBRARY],
        preload[sizeof library + strlen(preloads) + 16];
    snprintf(library, sizeof library, "%s/" OVERLAY_LIBRARY, config->scratch);
    bool is_listed = list_contains(preloads, library);
    snprintf(preload, sizeof preload, "LD_PRELOAD=%s%s%s", preloads,
             *preloads && !is_listed ? ":" : "", is_listed ? "" : library);
    *output++ = preload;
    *output++ = (char *)config->assignment;
    char library_path[library_directories ? format_library_path(NULL, 0, library_directories) + 1
                                          : 1];
    if (library_directories) {
        format_library_path(library_path, sizeof library_path, library_directories);
        *output++ = library_path;
    }
    *output = NULL;
    launch.environment = environment;
    return call_next_launcher(&launch);
}

/* Returns an error number, or 0 after a successful spawn. */
static int launch_program(struct launch launch) {
    char found_path[PATH_MAX];
    if (!*overlay_get_config()->root)
        return call_next_launcher(&launch);
    if (launch.searches_path && !strchr(launch.path, '/')) {
        launch.path = search_path(launch.path, found_path);
        if (launch.path != found_path)
            return ENOENT;
    }
    struct overlay_entry entry;
    const char *resolved = launch.path;
    /* A spawn's file actions may change the directory, in which a relative path is then found. */
    bool found = overlay_resolve_path(&entry, AT_FDCWD, &resolved, OVERLAY_READ, true) &&
                 (entry.direct || overlay_get_mode(&entry));
    if (!found && (*launch.path == '/' || !launch.spawn))
        return ENOENT;
    /* The path is kept where possible, because a script may depend on its $0. */
    if (found && !is_same_file(launch.path, resolved))
        launch.path = resolved;
    if (!overlay_get_config()->has_landlock && is_statically_linked(launch.path)) {
        dprintf(STDERR_FILENO,
                "offbench: error: %s is statically linked, and this kernel has no Landlock to "
                "protect your files from it\n",
                launch.path);
        return EACCES;
    }
    return launch_with_overlay(launch);
}

INTERPOSE(int, posix_spawn,
          (pid_t * pid, const char *path, const void *actions, const void *attributes,
           char *const *arguments, char *const *environment)) {
    struct spawn_options spawn = {pid, actions, attributes};
    return launch_program((struct launch){path, arguments, environment, false, &spawn});
}

INTERPOSE(int, posix_spawnp,
          (pid_t * pid, const char *path, const void *actions, const void *attributes,
           char *const *arguments, char *const *environment)) {
    struct spawn_options spawn = {pid, actions, attributes};
    return launch_program((struct launch){path, arguments, environment, true, &spawn});
}

INTERPOSE(int, execve, (const char *path, char *const *arguments, char *const *environment)) {
    errno = launch_program((struct launch){path, arguments, environment, false, NULL});
    return -1;
}

INTERPOSE(int, execvpe, (const char *path, char *const *arguments, char *const *environment)) {
    errno = launch_program((struct launch){path, arguments, environment, true, NULL});
    return -1;
}

static int call_next_launcher(const struct launch *launch) {
    const struct spawn_options *spawn = launch->spawn;
    if (spawn)
        return (launch->searches_path ? NEXT(posix_spawnp) : NEXT(posix_spawn))(
            spawn->pid, launch->path, spawn->actions, spawn->attributes, launch->arguments,
            launch->environment);
    (launch->searches_path ? NEXT(execvpe) : NEXT(execve))(launch->path, launch->arguments,
                                                           launch->environment);
    return errno;
}

INTERPOSE(int, execv, (const char *path, char *const *arguments)) {
    return interposed_execve(path, arguments, environ);
}

INTERPOSE(int, execvp, (const char *path, char *const *arguments)) {
    return interposed_execvpe(path, arguments, environ);
}

/* Executes `launch` with the arguments `first` and `rest`, which end in null. If `launch` has no
 * environment, that follows in `rest`. */
static void execute_list(struct launch launch, char *first, va_list rest) {
    va_list counted;
    va_copy(counted, rest);
    size_t count = 1;
    for (const char *argument = first; argument; argument = va_arg(counted, char *))
        count++;
    va_end(counted);
    char *arguments[count];
    for (size_t index = 0; index < count; index++)
        arguments[index] = index ? va_arg(rest, char *) : first;
    launch.arguments = arguments;
    if (!launch.environment)
        launch.environment = va_arg(rest, char **);
    errno = launch_program(launch);
}

#define INTERPOSE_EXEC_LIST(name, environment, searches_path) \
    INTERPOSE(int, name, (const char *path, char *first, ...)) { \
        va_list rest; \
        va_start(rest, first); \
        execute_list((struct launch){path, NULL, environment, searches_path, NULL}, first, rest); \
        va_end(rest); \
        return -1; \
    }
#define CURRENT_ENVIRONMENT (environ ? environ : (char *[]){NULL})
INTERPOSE_EXEC_LIST(execl, CURRENT_ENVIRONMENT, false)
INTERPOSE_EXEC_LIST(execlp, CURRENT_ENVIRONMENT, true)
INTERPOSE_EXEC_LIST(execle, NULL, false)
