#include "report/report.h"
#include "base/files.h"
#include "report/figures.h"
#include "report/page.h"
#include "report/profiled.h"
#include "results/load.h"

enum { MOST_KERNELS = 100 };

guint report_write(const char *run, const GPtrArray *rows) {
    const char *folder = folder_of(load_path(run));
    Setup setup = load_setup(run);
    load_details(run, rows);
    g_autoptr(GPtrArray) all = rankings_of(rows);
    g_autoptr(GPtrArray) originals = profiled_rows(rows);
    g_autoptr(GPtrArray) contests = g_ptr_array_new();
    EACH (const Ranking, ranking, all)
        if (!originals->len || ranking->places->len > 1)
            add(contests, ranking);
    if (contests->len > MOST_KERNELS)
        die("%s has %u kernels, and a report holds at most %d", run, contests->len, MOST_KERNELS);
    Canvas canvas = gnuplot_new();
    /* In the order of the file, so that a variant's look does not depend on its rank. */
    EACH (const Row, row, rows)
        gnuplot_style(&canvas, row);
    figures_draw_profile(&canvas, originals);
    EACH (const Ranking, ranking, contests)
        figures_draw(&canvas, ranking);
    if (canvas.figures->len)
        gnuplot_run(&canvas, text("%s/plots", folder));
    page_write(&(PageContents){folder, all, contests, originals, canvas.figures, &setup});
    return canvas.figures->len;
}

bool report_write_if_possible(const char *run) {
    if (!gnuplot_version())
        return false;
    g_autoptr(GPtrArray) rows = load_rows(run, NULL);
    report_write(run, rows);
    return true;
}
