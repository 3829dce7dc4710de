/* Compares text output token by token, as a stream. */
#ifndef TEXT_OUTPUT_H
#define TEXT_OUTPUT_H

#include "analysis/output_comparison.h"

/* Adds the counts for `files` to `comparison`, and stops at the first difference. */
void text_output_compare(const OutputFiles *files, OutputComparison *comparison);

#endif
