/* Words where a program's time goes. The terminal and the page show the same. */
#ifndef PROFILED_H
#define PROFILED_H

#include "results/row.h"

#define PROFILED_ALIGN "lrrrrrrrl"
enum { PROFILED_COLUMNS = sizeof PROFILED_ALIGN - 1 };

/* A program's rows as the user wrote them, the most costly first; none for kernel files. */
GPtrArray *profiled_rows(const GPtrArray *rows);

/* The headings, and then the cells of each of those rows that is ok. */
GPtrArray *profiled_cells(const GPtrArray *originals);

/* Seconds over all of a row's calls, in its own code. */
double profiled_running(const Row *row);

/* How the run divides into regions, transfers and the rest. `start_s` may be NaN. */
const char *profiled_summary(const GPtrArray *originals, double start_s);

/* The cause of each region with a twentieth of the regions' time, as sentences. */
GPtrArray *profiled_causes(const GPtrArray *originals);

#endif
