/* Finds a program's target regions, and analyses each. */
#ifndef TARGETS_H
#define TARGETS_H

#include "source/ir/target.h"

/* Returns a Target for each target construct in the project's files. A header that several
 * translation units include is analysed in the first. */
GPtrArray *find_targets(const Codebase *codebase);

/* Returns the region's directives that distribute work, joined by semicolons. */
const char *describe_directives(const Target *target);

/* Returns the names of the arrays that the region overwrites and never reads. */
GPtrArray *list_output_arrays(const Target *target);

#endif
