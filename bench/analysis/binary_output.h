/* Compares binary output as a stream of floats or doubles. */
#ifndef BINARY_OUTPUT_H
#define BINARY_OUTPUT_H

#include "analysis/output_comparison.h"

/* Returns true if the start of the file at `path` has a control character that text does not. */
bool binary_output_detect(const char *path);

/* Adds the counts for `files` to `comparison`, and stops at the first difference. Without rounding,
 * each element that is the same in all references must be the same bit for bit. */
void binary_output_compare(const OutputFiles *files, OutputComparison *comparison);

#endif
