/* The tables in variants/, whose lines are "name | tags | switches". */
#ifndef TABLE_H
#define TABLE_H

#include "toolchain/toolchain.h"

typedef struct {
    const char *name;
    GPtrArray *tags, *switches;
} Line;

/* What a nest of loops offers to a directive. */
typedef struct {
    int depth;  /* parallel loops that can be merged */
    bool inner; /* a loop that can take a second directive */
} Nest;

/* The lines of a table, named relative to offbench's home. */
const GPtrArray *table_read(const char *path);

/* What follows `prefix` in the first tag that has it, or null. */
const char *line_tag(const Line *line, const char *prefix);

/* By the tags if-X and unless-X; and by on-X. */
bool line_suits_nest(const Line *line, Nest nest);
bool line_suits_device(const Line *line, const Toolchain *toolchain);

#endif
