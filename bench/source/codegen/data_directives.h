/* Writes the data directives of placements. */
#ifndef DATA_DIRECTIVES_H
#define DATA_DIRECTIVES_H

#include "source/ir/placement.h"

/* Adds the edits to `edits`, a table with an array of Edit for each file's name. Arrays that a
 * range would hold beyond any one construct's stay there only if they take under `max_bytes` in
 * all. */
void add_placement_edits(const GPtrArray *placements, double max_bytes, GHashTable *edits);

/* Returns what the placement does, as a sentence without its full stop. */
const char *describe_placement(const Placement *placement);

#endif
