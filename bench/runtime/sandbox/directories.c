/* Redirects libc's functions that list directories, and that remove or rename their entries. */
#include "interpose.h"

#include <dirent.h>
#include <errno.h>
#include <glob.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

REDIRECT(int, -1, chdir, AT_FDCWD, OVERLAY_READ, true, (const char *path), (path))
REDIRECT(int, errno, posix_spawn_file_actions_addchdir_np, AT_FDCWD, OVERLAY_READ, true,
         (void *actions, const char *path), (actions, path))
REDIRECT(int, -1, nftw, AT_FDCWD, OVERLAY_READ, true,
         (const char *path, void *callback, int descriptor_limit, int flags),
         (path, callback, descriptor_limit, flags))
ALIAS(nftw, nftw64);
REDIRECT(int, -1, scandir, AT_FDCWD, OVERLAY_READ, true,
         (const char *path, void *entries, void *filter, void *compare),
         (path, entries, filter, compare))
ALIAS(scandir, scandir64);

/* Listing */

/* A stream on a merged directory yields the upper layer's entries, then the lower layer's. */
struct merged_stream {
    DIR *handle; /* the caller's stream, which is not read */
    DIR *upper, *lower;
    struct merged_stream *next;
};

static struct merged_stream *merged_streams;
static pthread_mutex_t streams_mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock_streams(void) {
    pthread_mutex_lock(&streams_mutex);
}

static void unlock_streams(void) {
    pthread_mutex_unlock(&streams_mutex);
}

__attribute__((constructor)) static void register_fork_handlers(void) {
    pthread_atfork(lock_streams, unlock_streams, unlock_streams);
}

/* Returns null if `handle` is not on a merged directory. `detach` removes it from the list. */
static struct merged_stream *find_stream(const DIR *handle, bool detach) {
    lock_streams();
    struct merged_stream **link = &merged_streams;
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    struct merged_stream *stream = *link;
    if (stream && detach)
        *link = stream->next;
    unlock_streams();
    return stream;
}

INTERPOSE(int, closedir, (DIR * handle)) {
    struct merged_stream *stream = find_stream(handle, true);
    if (stream && stream->upper)
        NEXT(closedir)(stream->upper);
    if (stream && stream->lower)
        NEXT(closedir)(stream->lower);
    free(stream);
    return NEXT(closedir)(handle);
}

static DIR *attach_layers(DIR *handle, const struct overlay_entry *entry);

INTERPOSE(DIR *, opendir, (const char *path)) {
    struct overlay_entry entry;
    if (!overlay_resolve_path(&entry, AT_FDCWD, &path, OVERLAY_READ, true))
        return NULL;
    return attach_layers(NEXT(opendir)(path), &entry);
}

INTERPOSE(DIR *, fdopendir, (int descriptor)) {
    struct overlay_entry entry;
    const char *path = ".";
    DIR *handle = NEXT(fdopendir)(descriptor);
    return handle && overlay_resolve_path(&entry, descriptor, &path, OVERLAY_READ, true)
               ? attach_layers(handle, &entry)
               : handle;
}

/* Registers `handle`, a stream on `entry`, if that is merged. Closes it on failure. */
static DIR *attach_layers(DIR *handle, const struct overlay_entry *entry) {
    if (!handle || !overlay_is_merged(entry))
        return handle;
    struct merged_stream *stream = malloc(sizeof *stream);
    if (stream) {
        *stream = (struct merged_stream){handle, NEXT(opendir)(entry->upper_path),
                                         NEXT(opendir)(entry->lower_path), NULL};
        lock_streams();
        stream->next = merged_streams;
        merged_streams = stream;
        unlock_streams();
    }
    if (stream && stream->upper && stream->lower)
        return handle;
    interposed_closedir(handle);
    return NULL;
}

/* Returns true if `name` in the lower layer of `stream` is neither hidden nor already listed. */
static bool is_lower_only(const struct merged_stream *stream, const char *name) {
    struct overlay_entry entry;
    return strcmp(name, "..") != 0 &&
           overlay_resolve_path(&entry, dirfd(stream->lower), &name, OVERLAY_READ, false) &&
           (entry.direct || (entry.lower_mode && !entry.upper_mode));
}

INTERPOSE(struct dirent *, readdir, (DIR * handle)) {
    const struct merged_stream *stream = find_stream(handle, false);
    struct dirent *item = NEXT(readdir)(stream ? stream->upper : handle);
    if (item || !stream)
        return item;
    while ((item = NEXT(readdir)(stream->lower)) && !is_lower_only(stream, item->d_name))
        continue;
    return item;
}
ALIAS(readdir, readdir64);

INTERPOSE(void, rewinddir, (DIR * handle)) {
    const struct merged_stream *stream = find_stream(handle, false);
    if (stream)
        NEXT(rewinddir)(stream->lower);
    NEXT(rewinddir)(stream ? stream->upper : handle);
}

static void close_glob_directory(void *handle) {
    interposed_closedir(handle);
}

/* libc's glob calls the interposed functions only if it is given them. */
INTERPOSE(int, glob, (const char *pattern, int flags, void *on_error, glob_t *matches)) {
    if (!(flags & GLOB_ALTDIRFUNC)) {
        matches->gl_opendir = (void *(*)(const char *))interposed_opendir;
        matches->gl_readdir = (struct dirent * (*)(void *)) interposed_readdir;
        matches->gl_closedir = close_glob_directory;
        matches->gl_stat = stat, matches->gl_lstat = lstat;
    }
    return NEXT(glob)(pattern, flags | GLOB_ALTDIRFUNC, on_error, matches);
}
ALIAS(glob, glob64);

/* Removal and renaming */

static bool has_children(const char *path) {
    DIR *handle = interposed_opendir(path);
    if (!handle)
        return false;
    const struct dirent *item;
    while ((item = interposed_readdir(handle)) &&
           (!strcmp(item->d_name, ".") || !strcmp(item->d_name, "..")))
        continue;
    interposed_closedir(handle);
    return item != NULL;
}

static int fail_with(int error) {
    errno = error;
    return -1;
}

INTERPOSE(int, unlinkat, (int directory, const char *path, int flags)) {
    struct overlay_entry entry;
    if (!overlay_resolve_path(&entry, directory, &path, OVERLAY_READ, false))
        return -1;
    if (!entry.lower_mode)
        return NEXT(unlinkat)(directory, path, flags);
    bool is_directory = S_ISDIR(overlay_get_mode(&entry));
    if (is_directory != ((flags & AT_REMOVEDIR) != 0))
        return fail_with(is_directory ? EISDIR : ENOTDIR);
    if (is_directory && has_children(path))
        return fail_with(ENOTEMPTY);
    if (!overlay_hide_lower(&entry))
        return -1;
    return entry.upper_mode ? NEXT(unlinkat)(AT_FDCWD, entry.upper_path, flags) : 0;
}

INTERPOSE(int, unlink, (const char *path)) {
    return interposed_unlinkat(AT_FDCWD, path, 0);
}

INTERPOSE(int, rmdir, (const char *path)) {
    return interposed_unlinkat(AT_FDCWD, path, AT_REMOVEDIR);
}

INTERPOSE(int, remove, (const char *path)) {
    int result = interposed_unlink(path);
    return result && errno == EISDIR ? interposed_rmdir(path) : result;
}

/* Like the kernel's overlayfs, this fails with EXDEV for a directory of the lower layer, and
 * callers such as mv then copy it. */
INTERPOSE(int, renameat2,
          (int old_directory, const char *old_path, int directory, const char *path,
           unsigned flags)) {
    struct overlay_entry old_entry, entry;
    if (!overlay_resolve_path(&old_entry, old_directory, &old_path, OVERLAY_MODIFY, false))
        return -1;
    if (!old_entry.direct && !overlay_get_mode(&old_entry))
        return fail_with(ENOENT);
    enum overlay_access access = flags & RENAME_NOREPLACE                  ? OVERLAY_CREATE
                                 : flags || !S_ISREG(old_entry.upper_mode) ? OVERLAY_MODIFY
                                                                           : OVERLAY_TRUNCATE;
    if (old_entry.lower_mode && (!old_entry.upper_mode || overlay_is_merged(&old_entry)))
        return fail_with(EXDEV);
    if (!overlay_resolve_path(&entry, directory, &path, access, false))
        return -1;
    if (entry.lower_mode && !entry.upper_mode)
        return fail_with(EXDEV);
    if (overlay_is_merged(&entry) && S_ISDIR(old_entry.upper_mode) && has_children(path))
        return fail_with(ENOTEMPTY);
    if (syscall(SYS_renameat2, old_directory, old_path, directory, path, flags))
        return -1;
    return overlay_hide_lower(&old_entry) ? 0 : -1;
}

INTERPOSE(int, renameat,
          (int old_directory, const char *old_path, int directory, const char *path)) {
    return interposed_renameat2(old_directory, old_path, directory, path, 0);
}

INTERPOSE(int, rename, (const char *old_path, const char *path)) {
    return interposed_renameat2(AT_FDCWD, old_path, AT_FDCWD, path, 0);
}
