/* Uses system calls directly, because this library replaces their wrappers in libc. */
#include "overlay.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct overlay_config config;

static void read_config(void) {
    const char *value = getenv(OVERLAY_VARIABLE);
    if (!value || sscanf(value, "%*c:%4095[^:]:%4095[^:]", config.root, config.build_root) != 2)
        return;
    config.has_landlock = *value == '1';
    memcpy(config.scratch, config.root, strrchr(config.root, '/') - config.root);
    snprintf(config.assignment, sizeof config.assignment, OVERLAY_VARIABLE "=%s", value);
}

const struct overlay_config *overlay_get_config(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_config);
    return &config;
}

/* The program may clear its environment before its first file access. */
__attribute__((constructor)) static void initialize_config(void) {
    overlay_get_config();
}

static bool fail_with(int error) {
    errno = error;
    return false;
}

/* Appends `length` bytes of `suffix` to the string in `buffer`, whose size is PATH_MAX. */
static bool append_bytes(char *buffer, const char *suffix, size_t length) {
    size_t offset = strlen(buffer);
    if (offset + length >= PATH_MAX)
        return fail_with(ENAMETOOLONG);
    memcpy(buffer + offset, suffix, length);
    buffer[offset + length] = '\0';
    return true;
}

static bool append_string(char *buffer, const char *suffix) {
    return append_bytes(buffer, suffix, strlen(suffix));
}

/* Returns a zeroed structure if `path` does not exist. */
static struct stat get_status(const char *path) {
    struct stat status;
    return syscall(SYS_newfstatat, AT_FDCWD, path, &status, AT_SYMLINK_NOFOLLOW) ? (struct stat){0}
                                                                                 : status;
}

static bool read_link(const char *path, char target[PATH_MAX]) {
    long length = syscall(SYS_readlinkat, AT_FDCWD, path, target, PATH_MAX - 1);
    target[length < 0 ? 0 : length] = '\0';
    return length >= 0;
}

static bool format_whiteout_path(const struct overlay_entry *entry, char path[PATH_MAX]) {
    *path = '\0';
    return append_string(path, config.root) && append_string(path, OVERLAY_WHITEOUT) &&
           append_string(path, entry->lower_path) && append_string(path, OVERLAY_WHITEOUT);
}

static bool has_whiteout(const struct overlay_entry *entry) {
    char path[PATH_MAX];
    return format_whiteout_path(entry, path) && get_status(path).st_mode;
}

static void move_to_root(struct overlay_entry *entry, bool via_root) {
    *entry->lower_path = '\0';
    entry->upper_mode = entry->lower_mode = S_IFDIR;
    entry->upper_prefix_length = 0;
    entry->via_root = via_root;
}

/* Returns true if `path` is the first component of a path that leaves the overlay. */
static bool is_direct(const char *path) {
    size_t scratch_length = strlen(config.scratch);
    return !strcmp(path, "/proc") || !strcmp(path, "/sys") ||
           (!strncmp(path, "/dev/", 5) && !strchr(path + 5, '/') && strcmp(path + 5, "shm") != 0) ||
           (!strncmp(path, config.scratch, scratch_length) && path[scratch_length] == '/');
}

/* Moves `entry` from a directory to its child, whose name is `length` bytes of `name`. */
static bool move_to_child(struct overlay_entry *entry, const char *name, size_t length) {
    bool parent_in_upper = S_ISDIR(entry->upper_mode), parent_in_lower = S_ISDIR(entry->lower_mode);
    const char *path = entry->lower_path;
    if (!append_string(entry->upper_path, "/") || !append_bytes(entry->upper_path, name, length))
        return false;
    if (!strcmp(path, config.root) || !strcmp(path, config.build_root)) {
        move_to_root(entry, true);
    } else if (!strcmp(path, config.scratch)) {
        entry->upper_mode = 0, entry->lower_mode = S_IFDIR; /* even if an ancestor is hidden */
    } else if (is_direct(path)) {
        entry->direct = true;
    } else {
        bool lower_visible = parent_in_lower && !(parent_in_upper && has_whiteout(entry));
        entry->upper_mode = parent_in_upper ? get_status(entry->upper_path).st_mode : 0;
        entry->lower_mode = lower_visible ? get_status(path).st_mode : 0;
        if (entry->upper_mode)
            entry->upper_prefix_length = strlen(path);
    }
    return true;
}

/* Writes to `pending` the path that remains after the `..` or the symbolic link at `entry`, and
 * moves `entry` back to the root. `rest` points into `pending`. */
static bool restart_lookup(struct overlay_entry *entry, char pending[PATH_MAX], const char *rest) {
    char target[PATH_MAX] = "", path[PATH_MAX] = "";
    if (S_ISLNK(overlay_get_mode(entry)) &&
        !read_link(entry->upper_mode ? entry->upper_path : entry->lower_path, target))
        return false;
    const char *current = entry->via_root ? entry->upper_path : entry->lower_path;
    const char *last_slash = strrchr(current, '/');
    size_t parent_length = last_slash && *target != '/' ? (size_t)(last_slash - current) : 0;
    if (!append_bytes(path, current, parent_length) || !append_string(path, "/") ||
        !append_string(path, target) || !append_string(path, rest))
        return false;
    memcpy(pending, path, strlen(path) + 1);
    move_to_root(entry, false);
    return true;
}

/* Handles `..` without a restart if the parent is only in the lower layer. */
static bool move_to_lower_parent(struct overlay_entry *entry) {
    char *last_slash = strrchr(entry->lower_path, '/');
    if (!last_slash || (size_t)(last_slash - entry->lower_path) <= entry->upper_prefix_length)
        return false;
    *last_slash = '\0';
    return true;
}

/* Resolves the absolute path in `pending` component by component, as the kernel would. */
static bool look_up_entry(struct overlay_entry *entry, char pending[PATH_MAX], bool follow) {
    enum { MAX_SYMBOLIC_LINKS = 40 };
    int link_count = 0;
    move_to_root(entry, false);
    for (const char *rest = pending; *rest;) {
        const char *name = rest + strspn(rest, "/");
        size_t length = strcspn(name, "/");
        mode_t mode = overlay_get_mode(entry);
        rest = name + length;
        if (!S_ISDIR(mode) && (mode || length))
            return fail_with(mode ? ENOTDIR : ENOENT);
        if (length == 0 || (length == 1 && *name == '.'))
            continue;
        if (length == 2 && !strncmp(name, "..", 2)) {
            if (move_to_lower_parent(entry))
                continue;
        } else if (!move_to_child(entry, name, length)) {
            return false;
        } else if (entry->direct) {
            entry->upper_mode = entry->lower_mode = 0;
            return append_string(entry->upper_path, rest);
        } else if (!S_ISLNK(overlay_get_mode(entry)) || !(follow || *rest)) {
            continue;
        } else if (++link_count > MAX_SYMBOLIC_LINKS) {
            return fail_with(ELOOP);
        }
        if (!restart_lookup(entry, pending, rest))
            return false;
        rest = pending;
    }
    return *entry->lower_path || append_string(entry->upper_path, "/");
}

static bool make_absolute(char result[PATH_MAX], int directory, const char *path) {
    *result = '\0';
    if (*path == '/')
        return append_string(result, path);
    char descriptor_path[32];
    snprintf(descriptor_path, sizeof descriptor_path, "/proc/self/fd/%d", directory);
    bool found = directory == AT_FDCWD ? syscall(SYS_getcwd, result, PATH_MAX) > 0
                                       : read_link(descriptor_path, result);
    return found && append_string(result, "/") && append_string(result, path);
}

/* Creates the missing ancestors of `path` in the upper layer, with the lower layer's modes. */
static bool create_parents(char *path) {
    char *lower_path = path + strlen(config.root);
    for (char *slash = lower_path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        bool exists =
            get_status(path).st_mode ||
            !syscall(SYS_mkdirat, AT_FDCWD, path, get_status(lower_path).st_mode | S_IRWXU) ||
            errno == EEXIST;
        *slash = '/';
        if (!exists)
            return false;
    }
    return true;
}

static bool copy_contents(const char *source_path, int destination) {
    enum { CHUNK_BYTES = 1 << 30 };
    int source = (int)syscall(SYS_openat, AT_FDCWD, source_path, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return false;
    ssize_t byte_count;
    while ((byte_count = sendfile(destination, source, NULL, CHUNK_BYTES)) > 0)
        continue;
    close(source);
    return byte_count == 0;
}

/* Copies to a temporary name first, so that concurrent processes share one complete copy. */
static bool copy_regular_file(const struct overlay_entry *entry, bool with_contents) {
    char temporary[PATH_MAX + 32];
    snprintf(temporary, sizeof temporary, "%s/copy-up-%ld", config.scratch, syscall(SYS_gettid));
    struct stat status = get_status(entry->lower_path);
    int file = (int)syscall(SYS_openat, AT_FDCWD, temporary,
                            O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, status.st_mode & ACCESSPERMS);
    if (file < 0)
        return false;
    struct timespec times[] = {status.st_atim, status.st_mtim};
    bool copied = (!with_contents || copy_contents(entry->lower_path, file)) &&
                  !syscall(SYS_utimensat, file, NULL, times, 0) &&
                  (!syscall(SYS_linkat, AT_FDCWD, temporary, AT_FDCWD, entry->upper_path, 0) ||
                   errno == EEXIST);
    close(file);
    syscall(SYS_unlinkat, AT_FDCWD, temporary, 0);
    return copied;
}

/* Copies `entry` to the upper layer, unless it is a device, a FIFO or a socket. */
static bool copy_to_upper(struct overlay_entry *entry, bool with_contents) {
    mode_t mode = entry->lower_mode;
    char target[PATH_MAX];
    bool copied;
    if (S_ISREG(mode))
        copied = copy_regular_file(entry, with_contents);
    else if (S_ISDIR(mode))
        copied = !syscall(SYS_mkdirat, AT_FDCWD, entry->upper_path, mode | S_IRWXU);
    else if (S_ISLNK(mode))
        copied = read_link(entry->lower_path, target) &&
                 !syscall(SYS_symlinkat, target, AT_FDCWD, entry->upper_path);
    else
        return true;
    entry->upper_mode = mode;
    return copied || errno == EEXIST;
}

bool overlay_resolve_path(struct overlay_entry *entry, int directory, const char **path,
                          enum overlay_access access, bool follow) {
    entry->lower_path = stpcpy(entry->upper_path, overlay_get_config()->root);
    entry->upper_mode = entry->lower_mode = 0;
    entry->direct = !*config.root || !*path || !**path;
    if (entry->direct)
        return true;
    int saved_errno = errno;
    char pending[PATH_MAX];
    if (!make_absolute(pending, directory, *path) || !look_up_entry(entry, pending, follow))
        return false;
    if (access == OVERLAY_CREATE && overlay_get_mode(entry))
        return fail_with(EEXIST);
    if (access != OVERLAY_READ && !entry->direct && !entry->upper_mode &&
        !(create_parents(entry->upper_path) && copy_to_upper(entry, access == OVERLAY_MODIFY)))
        return false;
    /* A merged directory keeps the caller's spelling, so that getcwd and realpath do too. */
    bool in_lower = entry->upper_mode
                        ? access == OVERLAY_READ && overlay_is_merged(entry) && !entry->via_root
                        : entry->lower_mode != 0;
    *path = entry->direct || in_lower ? entry->lower_path : entry->upper_path;
    errno = saved_errno;
    return true;
}

bool overlay_hide_lower(struct overlay_entry *entry) {
    char path[PATH_MAX];
    return !entry->lower_mode ||
           (create_parents(entry->upper_path) && format_whiteout_path(entry, path) &&
            append_string(path, "/") && create_parents(path));
}
