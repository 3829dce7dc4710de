/* Aligns outputs whose line count varies between the original's runs, as with progress messages.
 *
 * A line's format is the sequence of its words. If the references differ in how many lines have a
 * format, each output keeps as many of them as the output with the fewest has. */
#ifndef SURPLUS_LINES_H
#define SURPLUS_LINES_H

#include "analysis/output_comparison.h"
#include "analysis/output_lines.h"

/* Returns the table of varying formats, or null if all references have the same line count. */
GHashTable *surplus_lines_find(const OutputFiles *files);

/* Counts the tokenized `line` of output `run`, and returns true if it is surplus. The patched
 * output follows the references. A line with a NaN is surplus only if a reference has one. */
bool surplus_lines_consume(GHashTable *formats, int run, const OutputLine *line);

#endif
