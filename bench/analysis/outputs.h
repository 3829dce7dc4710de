/* Compares all outputs of a run of a patched program with those of the original's runs. */
#ifndef OUTPUTS_H
#define OUTPUTS_H

#include "analysis/output_comparison.h"

typedef struct {
    /* Maps each output's name to the file that holds its contents. The value is null for an effect
     * without contents, such as a deletion. */
    GHashTable *paths;
    const char *build_root; /* the directory in which the program was built; may be null */
} RunOutputs;

/* Adds the result to `comparison`. `reference_count` is from 1 to MAX_REFERENCE_RUNS. */
void outputs_compare(const RunOutputs *references, int reference_count, const RunOutputs *patched,
                     Rounding rounding, OutputComparison *comparison);

#endif
