/* Redirects libc's functions that open, inspect, create or change a file by its path.
 *
 * Only 64-bit hosts are supported, where NAME64 is the same function as NAME. */
#include "interpose.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

/* For functions that return int: with a path alone, and with a path relative to `directory`. */
#define REDIRECT_PATH(name, access, follow, parameters, arguments) \
    REDIRECT(int, -1, name, AT_FDCWD, OVERLAY_##access, follow, parameters, arguments)
#define REDIRECT_AT(name, access, follow, parameters, arguments) \
    REDIRECT(int, -1, name, directory, OVERLAY_##access, follow, parameters, arguments)
#define FOLLOWS(flags) (!((flags) & AT_SYMLINK_NOFOLLOW))

/* Opening */

static enum overlay_access get_open_access(int flags) {
    if ((flags & O_CREAT) && (flags & O_EXCL))
        return OVERLAY_CREATE;
    if (flags & O_TRUNC)
        return OVERLAY_TRUNCATE;
    return (flags & O_CREAT) || (flags & O_ACCMODE) != O_RDONLY ? OVERLAY_MODIFY : OVERLAY_READ;
}

static bool open_follows(int flags) {
    return !(flags & O_NOFOLLOW) && get_open_access(flags) != OVERLAY_CREATE;
}

static mode_t read_open_mode(int flags, va_list arguments) {
    return (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(arguments, mode_t) : 0;
}

INTERPOSE(int, openat, (int directory, const char *path, int flags, ...)) {
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = read_open_mode(flags, arguments);
    va_end(arguments);
    struct overlay_entry entry;
    if (!overlay_resolve_path(&entry, directory, &path, get_open_access(flags),
                              open_follows(flags)))
        return -1;
    return NEXT(openat)(directory, path, flags, mode);
}
ALIAS(openat, openat64);
ALIAS(openat, __openat_2);
ALIAS(openat, __openat64_2);

INTERPOSE(int, open, (const char *path, int flags, ...)) {
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = read_open_mode(flags, arguments);
    va_end(arguments);
    return interposed_openat(AT_FDCWD, path, flags, mode);
}
ALIAS(open, open64);
ALIAS(open, __open_2);
ALIAS(open, __open64_2);

REDIRECT_PATH(creat, TRUNCATE, true, (const char *path, mode_t mode), (path, mode))
ALIAS(creat, creat64);

REDIRECT(int, errno, posix_spawn_file_actions_addopen, AT_FDCWD, get_open_access(flags),
         open_follows(flags),
         (void *actions, int descriptor, const char *path, int flags, mode_t mode),
         (actions, descriptor, path, flags, mode))

static enum overlay_access get_stream_access(const char *mode) {
    size_t length = strcspn(mode, ",");
    if (*mode == 'r')
        return memchr(mode, '+', length) ? OVERLAY_MODIFY : OVERLAY_READ;
    if (memchr(mode, 'x', length))
        return OVERLAY_CREATE;
    return *mode == 'w' ? OVERLAY_TRUNCATE : OVERLAY_MODIFY;
}

REDIRECT(FILE *, NULL, fopen, AT_FDCWD, get_stream_access(mode), true,
         (const char *path, const char *mode), (path, mode))
ALIAS(fopen, fopen64);
REDIRECT(FILE *, NULL, freopen, AT_FDCWD, get_stream_access(mode), true,
         (const char *path, const char *mode, FILE *stream), (path, mode, stream))
ALIAS(freopen, freopen64);

/* dlopen searches its caller's RUNPATH, so this must be a tail call. */
INTERPOSE(void *, dlopen, (const char *path, int flags)) {
    static _Thread_local struct overlay_entry entry;
    const char *resolved = path;
    if (path && strchr(path, '/') &&
        overlay_resolve_path(&entry, AT_FDCWD, &resolved, OVERLAY_READ, true) &&
        (entry.upper_mode || (entry.lower_mode && entry.via_root)))
        path = resolved;
    __attribute__((musttail)) return NEXT(dlopen)(path, flags);
}

/* Temporary files */

/* Copies the generated file name from the resolved template `path` to the caller's template. */
static void copy_generated_name(char *template, const char *path) {
    size_t length = strlen(basename(template));
    memmove(basename(template), path + strlen(path) - length, length);
}

INTERPOSE(int, mkostemps, (char *template, int suffix_length, int flags)) {
    struct overlay_entry entry;
    const char *path = template;
    if (!overlay_resolve_path(&entry, AT_FDCWD, &path, OVERLAY_CREATE, false))
        return -1;
    int descriptor = NEXT(mkostemps)((char *)path, suffix_length, flags);
    copy_generated_name(template, path);
    return descriptor;
}
ALIAS(mkostemps, mkostemps64);

INTERPOSE(int, mkstemps, (char *template, int suffix_length)) {
    return interposed_mkostemps(template, suffix_length, 0);
}
ALIAS(mkstemps, mkstemps64);

INTERPOSE(int, mkostemp, (char *template, int flags)) {
    return interposed_mkostemps(template, 0, flags);
}
ALIAS(mkostemp, mkostemp64);

INTERPOSE(int, mkstemp, (char *template)) {
    return interposed_mkostemps(template, 0, 0);
}
ALIAS(mkstemp, mkstemp64);

INTERPOSE(char *, mkdtemp, (char *template)) {
    struct overlay_entry entry;
    const char *path = template;
    if (!overlay_resolve_path(&entry, AT_FDCWD, &path, OVERLAY_CREATE, false))
        return NULL;
    const char *created = NEXT(mkdtemp)((char *)path);
    copy_generated_name(template, path);
    return created ? template : NULL;
}

INTERPOSE(FILE *, tmpfile, (void)) {
    char template[] = P_tmpdir "/tmpfXXXXXX";
    int descriptor = interposed_mkstemp(template);
    return descriptor < 0 || unlink(template) ? NULL : fdopen(descriptor, "w+");
}
ALIAS(tmpfile, tmpfile64);

/* Inspection */

/* glibc exports fstatat from 2.33 on and __fxstatat before, so neither is a portable NEXT. */
INTERPOSE(int, fstatat, (int directory, const char *path, struct stat *status, int flags)) {
    struct overlay_entry entry;
    if (!overlay_resolve_path(&entry, directory, &path, OVERLAY_READ, FOLLOWS(flags)))
        return -1;
    return (int)syscall(SYS_newfstatat, directory, path, status, flags);
}
ALIAS(fstatat, fstatat64);

INTERPOSE(int, stat, (const char *path, struct stat *status)) {
    return interposed_fstatat(AT_FDCWD, path, status, 0);
}
ALIAS(stat, stat64);

INTERPOSE(int, lstat, (const char *path, struct stat *status)) {
    return interposed_fstatat(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}
ALIAS(lstat, lstat64);

INTERPOSE(int, __fxstatat,
          (int version, int directory, const char *path, struct stat *status, int flags)) {
    (void)version;
    return interposed_fstatat(directory, path, status, flags);
}
ALIAS(__fxstatat, __fxstatat64);

INTERPOSE(int, __xstat, (int version, const char *path, struct stat *status)) {
    return interposed___fxstatat(version, AT_FDCWD, path, status, 0);
}
ALIAS(__xstat, __xstat64);

INTERPOSE(int, __lxstat, (int version, const char *path, struct stat *status)) {
    return interposed___fxstatat(version, AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}
ALIAS(__lxstat, __lxstat64);

REDIRECT_AT(statx, READ, FOLLOWS(flags),
            (int directory, const char *path, int flags, unsigned mask, void *status),
            (directory, path, flags, mask, status))
REDIRECT_PATH(statfs, READ, true, (const char *path, void *status), (path, status))
ALIAS(statfs, statfs64);
REDIRECT_PATH(statvfs, READ, true, (const char *path, void *status), (path, status))
ALIAS(statvfs, statvfs64);
REDIRECT(long, -1, pathconf, AT_FDCWD, OVERLAY_READ, true, (const char *path, int name),
         (path, name))

REDIRECT_PATH(access, READ, true, (const char *path, int mode), (path, mode))
REDIRECT_PATH(eaccess, READ, true, (const char *path, int mode), (path, mode))
ALIAS(eaccess, euidaccess);
REDIRECT_AT(faccessat, READ, FOLLOWS(flags), (int directory, const char *path, int mode, int flags),
            (directory, path, mode, flags))

REDIRECT(ssize_t, -1, readlink, AT_FDCWD, OVERLAY_READ, false,
         (const char *path, char *target, size_t size), (path, target, size))
ALIAS(readlink, __readlink_chk);
REDIRECT(ssize_t, -1, readlinkat, directory, OVERLAY_READ, false,
         (int directory, const char *path, char *target, size_t size),
         (directory, path, target, size))
ALIAS(readlinkat, __readlinkat_chk);

/* Before glibc 2.36, NEXT finds the old version of realpath, which rejects a null `result`. */
INTERPOSE(char *, realpath, (const char *path, char *result)) {
    struct overlay_entry entry;
    char buffer[PATH_MAX];
    if (!overlay_resolve_path(&entry, AT_FDCWD, &path, OVERLAY_READ, true))
        return NULL;
    char *resolved = NEXT(realpath)(path, result ? result : buffer);
    if (!resolved)
        return NULL;
    return result ? result : strdup(resolved);
}
ALIAS(realpath, __realpath_chk);

INTERPOSE(char *, canonicalize_file_name, (const char *path)) {
    return interposed_realpath(path, NULL);
}

/* Creation */

REDIRECT_PATH(mkdir, CREATE, false, (const char *path, mode_t mode), (path, mode))
REDIRECT_AT(mkdirat, CREATE, false, (int directory, const char *path, mode_t mode),
            (directory, path, mode))
REDIRECT_PATH(mkfifo, CREATE, false, (const char *path, mode_t mode), (path, mode))
REDIRECT_AT(mkfifoat, CREATE, false, (int directory, const char *path, mode_t mode),
            (directory, path, mode))
REDIRECT_PATH(mknod, CREATE, false, (const char *path, mode_t mode, dev_t device),
              (path, mode, device))
REDIRECT_AT(mknodat, CREATE, false, (int directory, const char *path, mode_t mode, dev_t device),
            (directory, path, mode, device))
REDIRECT_PATH(symlink, CREATE, false, (const char *target, const char *path), (target, path))
REDIRECT_AT(symlinkat, CREATE, false, (const char *target, int directory, const char *path),
            (target, directory, path))

/* The old file is copied first, because a write through the new name would change it. */
INTERPOSE(int, linkat,
          (int old_directory, const char *old_path, int directory, const char *path, int flags)) {
    struct overlay_entry old_entry, entry;
    if (!overlay_resolve_path(&old_entry, old_directory, &old_path, OVERLAY_MODIFY,
                              flags & AT_SYMLINK_FOLLOW) ||
        !overlay_resolve_path(&entry, directory, &path, OVERLAY_CREATE, false))
        return -1;
    return NEXT(linkat)(old_directory, old_path, directory, path, flags);
}

INTERPOSE(int, link, (const char *old_path, const char *path)) {
    return interposed_linkat(AT_FDCWD, old_path, AT_FDCWD, path, 0);
}

/* Calls `function`, which is bind or connect, with the path in a Unix socket's address resolved. */
static int call_with_address(int (*function)(int, const struct sockaddr_un *, socklen_t),
                             int socket, const struct sockaddr_un *address, socklen_t length,
                             enum overlay_access access) {
    const size_t path_offset = offsetof(struct sockaddr_un, sun_path);
    if (!address || length <= path_offset || length > sizeof *address ||
        address->sun_family != AF_UNIX || !*address->sun_path)
        return function(socket, address, length);
    char terminated_path[sizeof address->sun_path + 1] = "";
    const char *path = memcpy(terminated_path, address->sun_path, length - path_offset);
    struct overlay_entry entry;
    struct sockaddr_un resolved = {AF_UNIX, ""};
    if (!overlay_resolve_path(&entry, AT_FDCWD, &path, access, true)) {
        errno = errno == EEXIST ? EADDRINUSE : errno;
        return -1;
    }
    if (strlen(path) >= sizeof resolved.sun_path) {
        errno = ENAMETOOLONG;
        return -1;
    }
    memcpy(resolved.sun_path, path, strlen(path) + 1);
    return function(socket, &resolved, sizeof resolved);
}

INTERPOSE(int, bind, (int socket, const struct sockaddr_un *address, socklen_t length)) {
    return call_with_address(NEXT(bind), socket, address, length, OVERLAY_CREATE);
}

INTERPOSE(int, connect, (int socket, const struct sockaddr_un *address, socklen_t length)) {
    return call_with_address(NEXT(connect), socket, address, length, OVERLAY_READ);
}

/* Size, mode, owner, times and extended attributes */

REDIRECT_PATH(truncate, MODIFY, true, (const char *path, off_t size), (path, size))
ALIAS(truncate, truncate64);

REDIRECT_PATH(chmod, MODIFY, true, (const char *path, mode_t mode), (path, mode))
REDIRECT_PATH(lchmod, MODIFY, false, (const char *path, mode_t mode), (path, mode))
REDIRECT_AT(fchmodat, MODIFY, FOLLOWS(flags),
            (int directory, const char *path, mode_t mode, int flags),
            (directory, path, mode, flags))

REDIRECT_PATH(chown, MODIFY, true, (const char *path, uid_t user, gid_t group), (path, user, group))
REDIRECT_PATH(lchown, MODIFY, false, (const char *path, uid_t user, gid_t group),
              (path, user, group))
REDIRECT_AT(fchownat, MODIFY, FOLLOWS(flags),
            (int directory, const char *path, uid_t user, gid_t group, int flags),
            (directory, path, user, group, flags))

REDIRECT_PATH(utime, MODIFY, true, (const char *path, const void *times), (path, times))
REDIRECT_PATH(utimes, MODIFY, true, (const char *path, const void *times), (path, times))
REDIRECT_PATH(lutimes, MODIFY, false, (const char *path, const void *times), (path, times))
REDIRECT_AT(futimesat, MODIFY, true, (int directory, const char *path, const void *times),
            (directory, path, times))
REDIRECT_AT(utimensat, MODIFY, FOLLOWS(flags),
            (int directory, const char *path, const void *times, int flags),
            (directory, path, times, flags))

/* `prefix` is empty, or l for the variants that do not follow a symbolic link. */
#define REDIRECT_ATTRIBUTES(prefix, follow) \
    REDIRECT(ssize_t, -1, prefix##getxattr, AT_FDCWD, OVERLAY_READ, follow, \
             (const char *path, const char *name, void *value, size_t size), \
             (path, name, value, size)) \
    REDIRECT(ssize_t, -1, prefix##listxattr, AT_FDCWD, OVERLAY_READ, follow, \
             (const char *path, char *names, size_t size), (path, names, size)) \
    REDIRECT_PATH(prefix##setxattr, MODIFY, follow, \
                  (const char *path, const char *name, const void *value, size_t size, int flags), \
                  (path, name, value, size, flags)) \
    REDIRECT_PATH(prefix##removexattr, MODIFY, follow, (const char *path, const char *name), \
                  (path, name))
REDIRECT_ATTRIBUTES(, true)
REDIRECT_ATTRIBUTES(l, false)

/* A read-only descriptor can refer to a file in the lower layer, and still change its metadata.
 * Returns true and writes that file's path to `path` in that case. */
static bool get_lower_path(int descriptor, char path[PATH_MAX]) {
    char link_path[32];
    snprintf(link_path, sizeof link_path, "/proc/self/fd/%d", descriptor);
    ssize_t length = interposed_readlink(link_path, path, PATH_MAX - 1);
    path[length < 0 ? 0 : length] = '\0';
    struct overlay_entry entry;
    const char *resolved = path;
    return *path == '/' && overlay_resolve_path(&entry, AT_FDCWD, &resolved, OVERLAY_READ, false) &&
           entry.lower_mode && !entry.via_root;
}

#define REDIRECT_DESCRIPTOR(name, parameters, arguments, path_call) \
    INTERPOSE(int, name, parameters) { \
        char path[PATH_MAX]; \
        return get_lower_path(descriptor, path) ? interposed_##path_call : NEXT(name) arguments; \
    }
REDIRECT_DESCRIPTOR(fchmod, (int descriptor, mode_t mode), (descriptor, mode), chmod(path, mode))
REDIRECT_DESCRIPTOR(fchown, (int descriptor, uid_t user, gid_t group), (descriptor, user, group),
                    chown(path, user, group))
REDIRECT_DESCRIPTOR(futimes, (int descriptor, const void *times), (descriptor, times),
                    utimes(path, times))
REDIRECT_DESCRIPTOR(futimens, (int descriptor, const void *times), (descriptor, times),
                    utimensat(AT_FDCWD, path, times, 0))
REDIRECT_DESCRIPTOR(fsetxattr,
                    (int descriptor, const char *name, const void *value, size_t size, int flags),
                    (descriptor, name, value, size, flags),
                    setxattr(path, name, value, size, flags))
REDIRECT_DESCRIPTOR(fremovexattr, (int descriptor, const char *name), (descriptor, name),
                    removexattr(path, name))
