/* Adds #include lines. */
#ifndef HEADERS_H
#define HEADERS_H

#include "source/ir/target.h"

/* Adds the edit that inserts `lines`, unless the header `name` is included before the target. */
void add_header(GPtrArray *edits, const Target *target, const char *name, const char *lines);

#endif
