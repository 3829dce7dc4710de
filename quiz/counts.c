/* Which team and thread run each (row, column) of a loop nest, where, and what is moved for it. */
#include "lab.h"

#ifndef ROWS
#define ROWS 210
#endif
#ifndef MAPPED
#define MAPPED 1
#endif
enum { COLS = 512, CELLS = ROWS * COLS, MOST_THREADS = 4096 };

static int ascending(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static void report_workers(int *worker) {
    int split_rows = 0;
    for (int *row = worker; row < worker + CELLS; row += COLS) {
        bool split = false;
        for (int col = 1; col < COLS; col++)
            split |= row[col] != row[0];
        split_rows += split;
    }
    qsort(worker, CELLS, sizeof *worker, ascending);
    int teams = 0, workers = 0, threads = 0, most_threads = 0, share = 0, most_share = 0;
    for (int i = 0; i < CELLS; i++) {
        if (!i || worker[i] / MOST_THREADS != worker[i - 1] / MOST_THREADS)
            teams++, threads = 0;
        if (!i || worker[i] != worker[i - 1])
            workers++, threads++, share = 0;
        most_threads = threads > most_threads ? threads : most_threads;
        most_share = ++share > most_share ? share : most_share;
    }
    ob_fact("split_rows", "%d", split_rows);
    ob_fact("teams", "%d", teams);
    ob_fact("threads", "%d", most_threads);
    ob_fact("workers", "%d", workers);
    ob_fact("each", "%d", most_share);
}

EXPERIMENT {
    static int worker[CELLS], visits[CELLS];
    int on_host[1] = {0};
    OB_UNUSED int x = 0, y = 0, z = 0, extra[MAPPED] = {0}; /* for clauses to name */
    struct ob_trace trace = {0};

    ob_trace_into(&trace, NULL);
    OFFLOAD(2, map(tofrom : worker, visits, on_host))
    for (int row = 0; row < ROWS; row++)
        for (int col = 0; col < COLS; col++) {
            worker[row * COLS + col] = omp_get_team_num() * MOST_THREADS + omp_get_thread_num();
            __atomic_fetch_add(&visits[row * COLS + col], 1, __ATOMIC_RELAXED);
            if (omp_is_initial_device())
                on_host[0] = 1;
        }
    ob_trace_into(NULL, NULL);

    int iterations = 0;
    for (int i = 0; i < CELLS; i++)
        iterations += visits[i];
    ob_fact("iterations", "%d", iterations);
    ob_fact("openmp", "%s",
            _OPENMP >= 202411   ? "6.0"
            : _OPENMP >= 202111 ? "5.2"
            : _OPENMP >= 202011 ? "5.1"
            : _OPENMP >= 201811 ? "5.0"
                                : "4.5");
    ob_fact("rows", "%d", ROWS);
    ob_fact("on_host", "%d", on_host[0]);
    traced("bytes", trace.to_device + trace.from_device);
    traced("allocations", trace.allocations);
    traced("regions", trace.regions);
    report_workers(worker);
}
