/* Inserts lines before and after host statements, and adds the braces that this needs. */
#ifndef STATEMENT_EDITS_H
#define STATEMENT_EDITS_H

#include "source/ir/placement.h"

/* Where a line goes, in the order of the text. */
typedef enum {
    SLOT_DECLARATION,
    SLOT_FETCH,
    SLOT_EXIT_BEFORE,
    SLOT_ENTRY,
    SLOT_CONSTRUCT, /* a directive that applies to the statement */
    SLOT_SEND,      /* the first after the statement */
    SLOT_EXIT,
    SLOT_COUNT
} Slot;

typedef struct {
    const char *code;
    const char *condition; /* of an #if around it; or "" */
} InsertedLines;

/* `insertions` is an array that only these functions read. `lines` are separated by newlines. The
 * same lines go into a slot only once. */
void insert_lines(GPtrArray *insertions, HostStatement position, Slot slot, InsertedLines lines);

/* Adds the edits to `edits`, a table with an array of Edit for each file's name. */
void add_insertion_edits(const GPtrArray *insertions, GHashTable *edits);

/* Returns the array for `file` in such a table. */
GPtrArray *get_file_edits(GHashTable *edits, const SourceFile *file);

#endif
