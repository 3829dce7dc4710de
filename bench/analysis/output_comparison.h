/* The parameters and the result of comparing a patched program's output with the original's. */
#ifndef OUTPUT_COMPARISON_H
#define OUTPUT_COMPARISON_H

#include "base/text.h"

enum { MAX_REFERENCE_RUNS = 8, MAX_MASK_EXAMPLES = 8 };

/* The least precise type in which a patch may reassociate arithmetic. */
typedef enum { ROUNDING_NONE, ROUNDING_DOUBLE, ROUNDING_FLOAT } Rounding;

/* One output, such as standard output or a file, in each run. */
typedef struct {
    const char *name;
    const char *reference_paths[MAX_REFERENCE_RUNS]; /* from the runs of the original */
    int reference_count;
    const char *patched_path;
    const char *reference_root, *patched_root; /* the build directories, which may be printed */
    Rounding rounding;
} OutputFiles;

typedef struct {
    const char *difference;      /* describes the first difference; null if there is none */
    guint64 result_line_count;   /* lines in which a result was compared */
    guint64 value_line_count;    /* those of them that have an unmasked number, hash or verdict */
    guint64 binary_file_count;   /* binary files in which a value was compared */
    guint64 rounded_value_count; /* values that agree only within the rounding tolerance */
    guint64 timing_token_count;  /* masked, because they have a unit of time or rate */
    guint64 varying_token_count; /* masked, because they vary between the original's runs */
    guint64 surplus_line_count;  /* masked, because the line count varies between those runs */
    guint64 diagnostic_count;    /* warnings of the OpenMP runtime that only one program printed */
    const char *mask_examples[MAX_MASK_EXAMPLES];
    int mask_example_count;
} OutputComparison;

static inline double rounding_get_tolerance(Rounding rounding) {
    return rounding == ROUNDING_FLOAT ? 1e-4 : rounding == ROUNDING_DOUBLE ? 1e-8 : 0;
}

/* Returns true if both values are finite and differ by at most the relative tolerance. */
static inline bool rounding_explains_difference(Rounding rounding, double expected, double actual) {
    return isfinite(expected) &&
           fabs(expected - actual) <= rounding_get_tolerance(rounding) * fabs(expected);
}

/* A few lines without a value are progress messages; many are data, such as a character plot. */
static inline bool comparison_has_result(const OutputComparison *comparison) {
    enum { MIN_DATA_LINES = 16 };
    return comparison->value_line_count || comparison->binary_file_count ||
           comparison->result_line_count >= MIN_DATA_LINES;
}

static inline void comparison_add_mask_example(OutputComparison *comparison, const char *example) {
    if (comparison->mask_example_count < MAX_MASK_EXAMPLES)
        comparison->mask_examples[comparison->mask_example_count++] = example;
}

#endif
