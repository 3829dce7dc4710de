/* The names of the patches in a run's directory. A name states the result of the verification. */
#ifndef PATCH_FILE_H
#define PATCH_FILE_H

/* PATCH_DIRECTIVES is the same search's result with directive changes only. */
typedef enum { PATCH_TUNE, PATCH_DIRECTIVES, PATCH_KIND_COUNT } PatchKind;

typedef enum { PATCH_UNVERIFIED, PATCH_WITHDRAWN, PATCH_VERIFIED, PATCH_STATE_COUNT } PatchState;

/* Returns an absolute path. A patch is written to its PATCH_UNVERIFIED path. */
const char *patch_file_get_path(const char *directory, PatchKind kind, PatchState state);

/* Renames the unverified patch of `kind` after `state`, and returns its new path. */
const char *patch_file_set_state(const char *directory, PatchKind kind, PatchState state);

#endif
