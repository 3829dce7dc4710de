#include "base/files.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

bool exists(const char *path) {
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

const char *read_file(const char *path) {
    char *contents;
    GError *error = NULL;
    if (!g_file_get_contents(path, &contents, NULL, &error))
        die("%s", error->message);
    return keep(contents);
}

void make_folder(const char *path) {
    if (g_mkdir_with_parents(path, 0777))
        die("cannot create %s: %s", path, g_strerror(errno));
}

void write_file(const char *path, const char *contents) {
    GError *error = NULL;
    if (!g_file_set_contents_full(path, contents, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, &error))
        die("%s", error->message);
}

const char *folder_of(const char *path) {
    return keep(g_path_get_dirname(path));
}

const char *name_of(const char *path) {
    return keep(g_path_get_basename(path));
}

const char *absolute(const char *path) {
    return keep(g_canonicalize_filename(path, NULL));
}

const char *resolve_links(const char *path) {
    char *resolved = realpath(path, NULL);
    return resolved ? keep(resolved) : absolute(path);
}

const char *get_relative_path(const char *path, const char *directory) {
    const char *prefix = g_str_has_suffix(directory, "/") ? directory : text("%s/", directory);
    return g_str_has_prefix(path, prefix) ? path + strlen(prefix) : NULL;
}

const char *descriptor_path(int descriptor) {
    return text("/proc/%d/fd/%d", getpid(), descriptor);
}

const char *memory_file(int *descriptor) {
    *descriptor = memfd_create("offbench", MFD_CLOEXEC);
    if (*descriptor < 0)
        die("cannot create a file in memory: %s", g_strerror(errno));
    return descriptor_path(*descriptor);
}

const char *own_path(void) {
    return keep(g_file_read_link("/proc/self/exe", NULL));
}

const char *own_tools(void) {
    return text("%s/offbench/tools", g_get_user_cache_dir());
}

const char *home(void) {
    static const char *found;
    for (const char *folder = own_path(); !found;) {
        if (equal(folder, "/"))
            die("cannot find the folder variants/ above %s", own_path());
        folder = folder_of(folder);
        if (exists(text("%s/variants/directives.txt", folder)))
            found = folder;
    }
    return found;
}
