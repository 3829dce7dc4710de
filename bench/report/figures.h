/* The figures of one kernel. Each is left out when the rows do not have what it needs. */
#ifndef FIGURES_H
#define FIGURES_H

#include "analysis/ranking.h"
#include "report/gnuplot.h"

void figures_draw(Canvas *canvas, const Ranking *ranking);

/* The shares of a program's regions, given its rows from profiled_rows. */
void figures_draw_profile(Canvas *canvas, const GPtrArray *originals);

#endif
