/* Changes to a file's text. */
#ifndef EDIT_H
#define EDIT_H

#include "source/ir/source_file.h"

typedef struct {
    Span span;
    const char *replacement;
    bool is_repeatable; /* an equal insertion does not replace it */
} Edit;

void edit_add(GPtrArray *edits, Span span, const char *replacement);

/* Deletes the span, and its line if nothing else is on it. */
void edit_delete(GPtrArray *edits, const SourceFile *file, Span span);

/* Returns the edits in order, with those that only white space separates joined into one. */
GPtrArray *merge_adjacent_edits(const SourceFile *file, const GPtrArray *edits);

/* Returns the text of `span` with the edits that lie in it. Of two that overlap, or that are equal,
 * the first applies. */
const char *edit_apply(const SourceFile *file, Span span, const GPtrArray *edits);

/* The same without conditionals and the text that they exclude, so that it can stand anywhere. */
const char *edit_copy(const SourceFile *file, Span span, const GPtrArray *edits);

/* Returns the whole file, with the line endings that it had. */
const char *edit_file(const SourceFile *file, const GPtrArray *edits);

#endif
