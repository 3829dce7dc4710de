/* Recognizes the numbers of a program's output that have a unit of time or rate. */
#ifndef TIMING_TOKENS_H
#define TIMING_TOKENS_H

#include "analysis/output_lines.h"

typedef struct {
    guint column_count;  /* 0 if there is no table */
    guint64 timing_bits; /* bit i is set if column i has a unit of time or rate */
} TableColumns;

/* The header of the table that is being read, under both ways to delimit its columns. */
typedef struct {
    TableColumns delimited; /* by a comma, semicolon, bar, tab or two spaces */
    TableColumns spaced;    /* also by one space */
} TableHeader;

/* Sets `is_timing[i]` for each token i of `line` that is such a number. The unit may follow it
 * (`12ms`), label it (`Time (s): 0.31`) or head its column. `header` carries state between lines,
 * and starts zeroed. */
void timing_mark_tokens(const OutputLine *line, TableHeader *header, bool *is_timing);

/* Returns the number of tokens in the unit of time or rate at `index`, or 0 if there is none. */
int timing_get_unit_length(const OutputLine *line, int index);

/* Returns true if `token` reports the outcome of a program's own validation, such as `PASSED`. */
bool timing_is_verdict_word(const OutputToken *token);

#endif
