#include "run/run_outputs.h"
#include "base/files.h"
#include "runtime/sandbox/overlay.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const RunLocations *locations;
    const char *storage_directory;
    GHashTable *paths;
} Collector;

/* Takes ownership of `name`. `source_path` is null for an effect without contents. */
static void store_output(Collector *collector, char *name, const char *source_path) {
    char *stored_path = NULL;
    if (source_path) {
        stored_path = g_strdup_printf("%s/%u", collector->storage_directory,
                                      g_hash_table_size(collector->paths));
        if (rename(source_path, stored_path))
            die("cannot store the program's output %s: %s", source_path, g_strerror(errno));
    }
    g_hash_table_insert(collector->paths, name, stored_path);
}

/* Returns `path` relative to the working directory, if it is below that. */
static const char *get_display_path(const Collector *collector, const char *path) {
    const char *working_path = collector->locations->working_path;
    size_t length = strlen(working_path);
    return g_str_has_prefix(path, working_path) && path[length] == '/' ? path + length + 1 : path;
}

static void store_deletion(Collector *collector, const char *path) {
    store_output(collector,
                 g_strdup_printf("the deletion of %s", get_display_path(collector, path)), NULL);
}

static bool is_unmodified(const struct stat *before, const struct stat *after) {
    return before->st_size == after->st_size && before->st_mtim.tv_sec == after->st_mtim.tv_sec &&
           before->st_mtim.tv_nsec == after->st_mtim.tv_nsec;
}

/* Returns the names of the entries in `directory`; none if it is no directory. */
static GPtrArray *list_directory(const char *directory) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        add(names, g_strdup(name));
    return names;
}

/* libomptarget's CPU plugin leaves each device image in such a file. */
static bool is_device_image(const char *path) {
    return g_pattern_match_simple("/tmp/tmpfile_??????", path);
}

/* Records a new directory. The overlay marks the deletion of a file outside the copy with one. */
static void store_directory(Collector *collector, const char *path) {
    if (!g_str_has_prefix(path, OVERLAY_WHITEOUT)) {
        store_output(collector, g_strdup_printf("directory %s", get_display_path(collector, path)),
                     NULL);
        return;
    }
    path += strlen(OVERLAY_WHITEOUT);
    if (g_str_has_suffix(path, OVERLAY_WHITEOUT))
        store_deletion(collector, folder_of(path));
}

/* Records how the entry at `path` within the trees has changed, and recurses into a directory. */
static void collect_entry(Collector *collector, const char *path) {
    g_autofree char *before_path = g_strconcat(collector->locations->build_root, path, NULL);
    g_autofree char *after_path = g_strconcat(collector->locations->run_root, path, NULL);
    const char *display_path = get_display_path(collector, path);
    struct stat before, after;
    if (is_device_image(path))
        return;
    if (lstat(after_path, &after)) {
        store_deletion(collector, path);
        return;
    }
    bool existed =
        !lstat(before_path, &before) && (before.st_mode & S_IFMT) == (after.st_mode & S_IFMT);
    if (S_ISREG(after.st_mode) && !(existed && is_unmodified(&before, &after))) {
        chmod(after_path, after.st_mode | S_IRUSR);
        store_output(collector, g_strdup_printf("file %s", display_path), after_path);
    } else if (S_ISLNK(after.st_mode)) {
        g_autofree char *old_target = g_file_read_link(before_path, NULL);
        g_autofree char *target = g_file_read_link(after_path, NULL);
        if (!equal(old_target, target))
            store_output(collector, g_strdup_printf("link %s to %s", display_path, target), NULL);
    } else if (S_ISDIR(after.st_mode)) {
        if (!existed)
            store_directory(collector, path);
        chmod(after_path, after.st_mode | S_IRWXU);
        g_autoptr(GPtrArray) names = list_directory(after_path);
        g_autoptr(GPtrArray) old_names = list_directory(before_path);
        EACH (const char, name, old_names) {
            g_autofree char *child_path = g_build_filename(after_path, name, NULL);
            if (existed && lstat(child_path, &after))
                add(names, g_strdup(name));
        }
        EACH (const char, name, names) {
            g_autofree char *child_path = g_strconcat(path, "/", name, NULL);
            collect_entry(collector, child_path);
        }
    }
}

RunOutputs run_outputs_collect(const RunLocations *locations, const char *storage_directory) {
    Collector collector = {locations, storage_directory,
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    make_folder(storage_directory);
    store_output(&collector, g_strdup("standard output"), locations->stdout_path);
    store_output(&collector, g_strdup("standard error"), locations->stderr_path);
    collect_entry(&collector, "");
    return (RunOutputs){collector.paths, locations->build_root};
}

void run_outputs_discard(RunOutputs *outputs) {
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, outputs->paths);
    for (void *path; g_hash_table_iter_next(&iterator, NULL, &path);)
        if (path)
            unlink(path);
    g_hash_table_unref(outputs->paths);
    outputs->paths = NULL;
}
