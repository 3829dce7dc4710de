#include "results/patch_file.h"
#include "base/files.h"

#include <errno.h>

static const char *const file_names[PATCH_KIND_COUNT][PATCH_STATE_COUNT] = {
    [PATCH_TUNE] = {"unverified.patch", "withdrawn.patch", "tune.patch"},
    [PATCH_DIRECTIVES] = {"directives-unverified.patch", "directives-withdrawn.patch",
                          "directives.patch"},
};

const char *patch_file_get_path(const char *directory, PatchKind kind, PatchState state) {
    return absolute(text("%s/%s", directory, file_names[kind][state]));
}

const char *patch_file_set_state(const char *directory, PatchKind kind, PatchState state) {
    const char *path = patch_file_get_path(directory, kind, state);
    if (rename(patch_file_get_path(directory, kind, PATCH_UNVERIFIED), path))
        die("cannot rename the patch to %s: %s", path, g_strerror(errno));
    return path;
}
