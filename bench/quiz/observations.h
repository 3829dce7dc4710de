/* What a question's trials have seen. An experiment reports whatever it likes, so these are values
 * by name: TRIAL.FACT, and for a time also TRIAL.FACT.lo, .hi and .rounds. */
#ifndef OBSERVATIONS_H
#define OBSERVATIONS_H

#include "results/row.h"

typedef GHashTable Observations;

Observations *observations_new(void);

/* Adds lines of "name value", with a prefix before each name. */
void observations_add(Observations *seen, const char *prefix, const GPtrArray *lines);

/* "" and NaN when it was not seen. */
const char *observed_text(Observations *seen, const char *name);
double observed_number(Observations *seen, const char *name);

/* A time and its interval, as the lines that name it; and back. */
const char *observed_time_lines(const char *name, const Row *row);
Row observed_time(Observations *seen, const char *name);

#endif
