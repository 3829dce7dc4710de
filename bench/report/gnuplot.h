/* A gnuplot script that draws each figure as SVG and as PNG. */
#ifndef GNUPLOT_H
#define GNUPLOT_H

#include "analysis/ranking.h"

typedef struct {
    const char *file; /* without its ending */
    const char *title;
    const Ranking *ranking; /* that it belongs to; or null */
} Figure;

typedef struct {
    GString *script;
    GPtrArray *figures;
    GHashTable *styles; /* for each variant's name */
    int styled[TIER_HOST + 1];
} Canvas;

Canvas gnuplot_new(void);

/* Text as a string of the script, shortened to `most` characters. It can run nothing. */
const char *gnuplot_string(const char *words, int most);

/* The colour and point of a variant, which are the same in every figure. Its tier sets the hue. */
const char *gnuplot_style(Canvas *canvas, const Row *row);

/* Starts a figure. Settings and data blocks follow, and gnuplot_plot ends it. */
void gnuplot_figure(Canvas *canvas, const Ranking *ranking, const char *name, const char *title);
G_GNUC_PRINTF(2, 3) void gnuplot_say(Canvas *canvas, const char *format, ...);
void gnuplot_plot(Canvas *canvas, const GPtrArray *elements, int height);

/* Sets an axis to a log scale that holds low .. high with some room, with readable tics. */
void gnuplot_log_axis(Canvas *canvas, char axis, double low, double high, const char *label);

/* Null when there is no gnuplot. */
const char *gnuplot_version(void);

void gnuplot_run(const Canvas *canvas, const char *folder);

#endif
