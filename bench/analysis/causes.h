/* Says what the observations show about a row's speed. */
#ifndef CAUSES_H
#define CAUSES_H

#include "results/row.h"
#include "results/setup.h"

/* Completes a row that is ok: its rates, its ratio to the baseline, which may be null, and the
 * cause, evidence and cure of the row and of each region that matters. */
void causes_explain(Row *row, const Row *baseline, const Setup *setup);

/* A cause in a few words, for a table. */
const char *causes_title(Cause cause);

#endif
