/* Puts copies of regions into a file, for the probe to choose among while the program runs. */
#ifndef COPIES_H
#define COPIES_H

#include "source/codegen/rewrite.h"

/* Adds the edit that makes the target region `number`, with `rewrites` as its copies 1, 2 and so
 * on. The original stays where it is, as copy 0 and for the calls that are not replayed. */
void add_copies(GPtrArray *edits, const Target *target, int number, const GPtrArray *rewrites);

/* Adds the edit that runs one rewrite in the target's position, and keeps the line numbers. */
void add_numbered_rewrite(GPtrArray *edits, const Target *target, const Rewrite *rewrite);

/* Returns the whole file, with the edits of add_copies. */
const char *print_file_with_copies(const SourceFile *file, const GPtrArray *edits);

/* Returns the copy of the target in which a compiler's message lies; 0 if it is in none. */
guint find_copy_in_message(const Target *target, const char *message);

#endif
