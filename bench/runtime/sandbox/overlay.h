/* A copy-on-write view of the file system, implemented in user space so that it needs no privileges
 * and no namespaces.
 *
 * The lower layer is the real file system, which is only read. The upper layer is a copy of the
 * program in the scratch directory: /a/b is stored as ROOT/a/b, and both paths name the same entry.
 * /proc, /sys, devices and the rest of the scratch directory are accessed directly.
 *
 * Nothing here allocates memory, because it also runs between vfork and exec. */
#ifndef OB_OVERLAY_H
#define OB_OVERLAY_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

/* The value is "LANDLOCK:ROOT:BUILD_ROOT", with the fields of overlay_config. */
#define OVERLAY_VARIABLE "OFFBENCH_OVERLAY"
#define OVERLAY_LIBRARY "tools/libobsandbox.so" /* relative to the scratch directory */

/* The directory ROOT/WHITEOUT/a/b/WHITEOUT hides the lower layer's /a/b and everything below it.
 * scripts/copy.sh creates these too. */
#define OVERLAY_WHITEOUT "/.offbench-whiteout"

struct overlay_config {
    bool has_landlock;
    char root[PATH_MAX];       /* empty if the overlay is disabled */
    char build_root[PATH_MAX]; /* an alias of root: the copy whose paths the build has embedded */
    char scratch[PATH_MAX];    /* the parent of both */
    char assignment[3 * PATH_MAX]; /* of OVERLAY_VARIABLE, for child processes */
};

const struct overlay_config *overlay_get_config(void);

struct overlay_entry {
    char upper_path[PATH_MAX];
    char *lower_path;              /* the suffix of upper_path after the root */
    mode_t upper_mode, lower_mode; /* 0 if the entry is absent from that layer, or hidden */
    size_t upper_prefix_length;    /* of the longest prefix of lower_path in the upper layer */
    bool via_root;                 /* the caller's path led through the root or its alias */
    bool direct;                   /* lower_path is outside the overlay, and the modes are unset */
};

enum overlay_access {
    OVERLAY_READ,
    OVERLAY_CREATE,   /* fails with EEXIST if the entry exists */
    OVERLAY_MODIFY,   /* copies the entry to the upper layer */
    OVERLAY_TRUNCATE, /* likewise, without its contents */
};

/* Replaces `*path`, which is relative to the descriptor `directory`, by the absolute path on which
 * to perform `access`. The result points into `entry`. `follow` says whether a final symbolic link
 * is followed. A null or empty path is left unchanged. Returns false and sets errno on failure. */
bool overlay_resolve_path(struct overlay_entry *entry, int directory, const char **path,
                          enum overlay_access access, bool follow);

static inline mode_t overlay_get_mode(const struct overlay_entry *entry) {
    return entry->upper_mode ? entry->upper_mode : entry->lower_mode;
}

/* Returns true if `entry` is a directory in both layers. */
static inline bool overlay_is_merged(const struct overlay_entry *entry) {
    return S_ISDIR(entry->upper_mode) && S_ISDIR(entry->lower_mode);
}

/* Records that the lower layer's version of `entry` is deleted. Returns false on failure. */
bool overlay_hide_lower(struct overlay_entry *entry);

#endif
