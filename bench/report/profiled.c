#include "report/profiled.h"
#include "analysis/causes.h"
#include "base/format.h"
#include "report/answer.h"

double profiled_running(const Row *row) {
    return row_ok(row) && !row_only_moves_data(row) ? row->time_s * row->regions : 0;
}

static int by_cost(const void *first, const void *second) {
    const Row *a = *(const Row *const *)first, *b = *(const Row *const *)second;
    return compare_doubles(&(double){profiled_running(b) + row_get_transfer_time(b)},
                           &(double){profiled_running(a) + row_get_transfer_time(a)});
}

GPtrArray *profiled_rows(const GPtrArray *rows) {
    GPtrArray *originals = g_ptr_array_new();
    EACH (const Row, row, rows)
        if (*row->program && row->role == ROLE_PLAIN)
            add(originals, row);
    g_ptr_array_sort(originals, by_cost);
    return originals;
}

static const char *share(double seconds, double whole_s) {
    return text(seconds < 0.0995 * whole_s ? "%.1f%%" : "%.0f%%", 100 * seconds / whole_s);
}

GPtrArray *profiled_cells(const GPtrArray *originals) {
    GPtrArray *cells = split(
        "region, calls, running, moving, share, of limit, teams x threads, bytes moved, why", ",");
    EACH (const Row, row, originals) {
        double running = profiled_running(row), moving = row_get_transfer_time(row);
        double bytes = row->bytes_to_device + row->bytes_from_device;
        const char *line[PROFILED_COLUMNS] = {
            row->kernel,
            format_count(row->regions),
            running > 0 ? format_time(running) : "",
            moving > 0 ? format_time(moving) : "",
            share(running + moving, row->process_s),
            isnan(row->pct_of_limit) ? "" : format_percent(row->pct_of_limit),
            row_only_moves_data(row) ? "" : text("%.0f x %.0f", row->teams, row->threads),
            bytes > 0 ? format_bytes(bytes) : "",
            isnan(row->teams)              ? row->why
            : row->cause > CAUSE_NOT_FOUND ? causes_title(row->cause)
                                           : ""};
        for (int i = 0; i < PROFILED_COLUMNS && row_ok(row); i++)
            add(cells, line[i]);
    }
    return cells;
}

const char *profiled_summary(const GPtrArray *originals, double start_s) {
    double running = 0, moving = 0, whole_s = NAN;
    EACH (const Row, row, originals) {
        running += profiled_running(row);
        moving += row_get_transfer_time(row);
        whole_s = row_ok(row) ? row->process_s : whole_s;
    }
    if (isnan(whole_s))
        return "No region ran on the device.";
    return text("Of %s in all, %s is in regions and %s in moving data%s. The rest is host code.",
                format_time(whole_s), share(running, whole_s), share(moving, whole_s),
                isnan(start_s) ? "" : text(", and %s starts the device", share(start_s, whole_s)));
}

GPtrArray *profiled_causes(const GPtrArray *originals) {
    double running = 0;
    GPtrArray *sentences = g_ptr_array_new();
    EACH (const Row, row, originals)
        running += profiled_running(row);
    EACH (const Row, row, originals)
        if (*row->cure && profiled_running(row) > running / 20)
            add(sentences, answer_cause(row->kernel, row->cause, row->why, row->cure));
    return sentences;
}
