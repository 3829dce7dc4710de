/* Builds copies of a program whose sources have been edited. */
#ifndef EDITED_COPIES_H
#define EDITED_COPIES_H

#include "run/program.h"

typedef struct {
    const char *copy;
    GHashTable *edits; /* for each file's name, an array of the edits that add_copies has made */
    const char *log;   /* the result: what a failed build said; or null */
} EditedBuild;

/* Runs all builds at once. */
void build_edited_copies(const Program *program, EditedBuild *builds, guint build_count);

#endif
