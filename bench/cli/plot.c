/* offbench plot: draws a stored run, and writes its report. */
#include "base/files.h"
#include "base/format.h"
#include "cli/commands.h"
#include "plan/catalog.h"
#include "report/gnuplot.h"
#include "report/report.h"
#include "results/load.h"
#include "results/store.h"

int command_plot(const Settings *settings) {
    const char *run = store_existing(settings->results);
    bool only_quiz = !exists(load_path(run)) && exists(text("%s/quiz.csv", run));
    g_autoptr(GPtrArray) rows = only_quiz ? g_ptr_array_new() : load_rows(run, NULL);
    if (!rows->len && !only_quiz)
        die("%s has a header but no rows", load_path(run));
    if (!gnuplot_version())
        die("gnuplot is missing: run 'make setup', or install gnuplot-nox");
    catalog_annotate(rows);
    guint figures = report_write(run, rows);
    printf("Wrote %s/report.html, with %s as SVG and PNG in plots/.\n", folder_of(load_path(run)),
           format_plural(figures, "figure"));
    return EXIT_SUCCESS;
}
