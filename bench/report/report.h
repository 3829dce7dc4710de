/* A run's plots and its report.html, from its CSV alone. */
#ifndef REPORT_H
#define REPORT_H

#include "base/text.h"

/* Writes beside the run's CSV, and returns the number of figures. */
guint report_write(const char *run, const GPtrArray *rows);

/* Returns false, and writes nothing, when gnuplot is missing. */
bool report_write_if_possible(const char *run);

#endif
