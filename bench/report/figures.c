#include "report/figures.h"
#include "analysis/roofline.h"
#include "base/format.h"
#include "report/profiled.h"
#include "source/frontend/directive_summary.h"

enum {
    MOST_LISTED = 40,
    MOST_LINES = 12,
    LABEL = 48,
    LINE_PX = 22,
    FRAME_PX = 120,
    CHART_PX = 460
};

/* One measure of speed that every variant of the kernel has. */
enum measure { GFLOPS, GBPS, RUNS };
static const char *const units[] = {"GFLOP/s", "GB/s", "runs a second"};

typedef struct {
    Canvas *canvas;
    const Ranking *ranking;
    enum measure measure;
} Subject;

typedef struct {
    double low, high;
} Range;

static const Range nothing = {INFINITY, 0};

static void widen(Range *range, double value) {
    if (value > 0 && isfinite(value))
        *range = (Range){fmin(range->low, value), fmax(range->high, value)};
}

static enum measure measure_of(const Ranking *ranking) {
    bool arithmetic = true, bytes = true;
    EACH (const Row, row, ranking->rows) {
        arithmetic &= !row_ok(row) || row->gflops > 0;
        bytes &= !row_ok(row) || row->gbps > 0;
    }
    EACH (const Place, place, ranking->places)
        arithmetic &= !roofline_by_bytes(place->row);
    return arithmetic ? GFLOPS : bytes ? GBPS : RUNS;
}

static double speed(const Subject *subject, const Row *row) {
    return subject->measure == GFLOPS ? row->gflops
           : subject->measure == GBPS ? row->gbps
                                      : 1 / row->time_s;
}

static void begin(const Subject *subject, const char *name, const char *topic) {
    const Ranking *ranking = subject->ranking;
    gnuplot_figure(subject->canvas, ranking, text("%s %s", ranking->title, name),
                   text("%s%s%s: %s", ranking->title, *ranking->hardware ? " on " : "",
                        ranking->hardware, topic));
}

/* The constant in a clause of the row's directive, or 0. */
static double get_clause_value(const Row *row, ClauseKind clause) {
    return (double)get_clause_count(summarize_directives(row->directive), clause);
}

/* The ranked rows: all, or else the best and the worst. */
static GPtrArray *chosen_rows(const Ranking *ranking, guint most, bool with_sweeps) {
    GPtrArray *rows = g_ptr_array_new();
    EACH (const Place, place, ranking->places)
        if (with_sweeps || place_index == 0 || place->row->tier != TIER_DIRECTIVE ||
            !(get_clause_value(place->row, CLAUSE_NUM_TEAMS) +
                  get_clause_value(place->row, CLAUSE_THREAD_LIMIT) >
              0))
            add(rows, place->row);
    if (rows->len > most)
        g_ptr_array_remove_range(rows, most * 2 / 3, rows->len - most);
    return rows;
}

static const char *key_entry(const Subject *subject, const Row *row) {
    return text("%s title %s", gnuplot_style(subject->canvas, row),
                gnuplot_string(row->variant, 28));
}

/* A line for each row, named on the left and with a figure on the right. */
static void list_axes(const Subject *subject, guint count) {
    gnuplot_say(subject->canvas,
                "set yrange [%u.5:0.5]\nset y2range [%u.5:0.5]\nset ytics () scale 0\n"
                "set y2tics () scale 0\nset border 1",
                count, count);
}

static void list_entry(const Subject *subject, guint index, const char *left, const char *right) {
    /* gnuplot takes a tic's label as a format. */
    gnuplot_say(subject->canvas, "set ytics add (%s %u)\nset y2tics add (%s %u)",
                replace(gnuplot_string(left, LABEL), "%", "%%"), index + 1,
                gnuplot_string(right, LABEL), index + 1);
}

static int by_speed(const void *first, const void *second, void *subject) {
    double a = speed(subject, *(const Row *const *)first),
           b = speed(subject, *(const Row *const *)second);
    return compare_doubles(&b, &a);
}

static void draw_ranking(Subject *subject) {
    g_autoptr(GPtrArray) rows = chosen_rows(subject->ranking, MOST_LISTED, true);
    g_autoptr(GPtrArray) elements = g_ptr_array_new();
    double largest = ((const Row *)rows->pdata[0])->size;
    g_ptr_array_sort_with_data(rows, by_speed, subject);
    begin(subject, "ranking",
          *((const Row *)rows->pdata[0])->program
              ? "the candidates"
              : text("size %.0f, unless another is given", largest));
    list_axes(subject, rows->len);
    Range range = nothing;
    EACH (const Row, row, rows) {
        double middle = speed(subject, row);
        double low = row->time_hi_s > 0 ? middle * row->time_s / row->time_hi_s : middle;
        double high = row->time_lo_s > 0 ? middle * row->time_s / row->time_lo_s : middle;
        widen(&range, low);
        widen(&range, high);
        bool baseline = row->tier == TIER_BASELINE;
        list_entry(subject, row_index,
                   text("%s%s%s", row->variant, baseline ? " (baseline)" : "",
                        row->size == largest ? "" : text(" (%.0f)", row->size)),
                   format_number(middle));
        gnuplot_say(subject->canvas, "$d%u << END\n%g %u %g %g\nEND", row_index, middle,
                    row_index + 1, low, high);
        add(elements, text("$d%u with xerrorbars %s notitle", row_index,
                           gnuplot_style(subject->canvas, row)));
        if (baseline)
            gnuplot_say(subject->canvas,
                        "set arrow from %g, graph 0 to %g, graph 1 nohead dashtype 2 back", middle,
                        middle);
    }
    gnuplot_log_axis(subject->canvas, 'x', range.low, range.high,
                     text("%s, with 95%% intervals (log scale)", units[subject->measure]));
    gnuplot_plot(subject->canvas, elements, FRAME_PX + LINE_PX * (int)rows->len);
}

static void draw_sizes(const Subject *subject) {
    Range sizes = nothing, speeds = nothing;
    g_autoptr(GPtrArray) variants = chosen_rows(subject->ranking, MOST_LINES, false);
    g_autoptr(GPtrArray) elements = g_ptr_array_new();
    g_autoptr(GString) data = g_string_new("");
    EACH (const Row, variant, variants) {
        g_string_append_printf(data, "$d%u << END\n", variant_index);
        EACH (const Row, row, subject->ranking->rows) {
            if (!row_ok(row) || !equal(row->variant, variant->variant))
                continue;
            g_string_append_printf(data, "%.0f %g\n", row->size, speed(subject, row));
            widen(&sizes, row->size);
            widen(&speeds, speed(subject, row));
        }
        g_string_append(data, "END\n");
        add(elements, text("$d%u smooth unique with linespoints linewidth 1.5 %s", variant_index,
                           key_entry(subject, variant)));
    }
    if (sizes.low >= sizes.high)
        return;
    begin(subject, "size", "speed against size");
    gnuplot_say(subject->canvas, "%s", data->str);
    gnuplot_log_axis(subject->canvas, 'x', sizes.low, sizes.high, "size n (log scale)");
    gnuplot_log_axis(subject->canvas, 'y', speeds.low, speeds.high,
                     text("%s (log scale)", units[subject->measure]));
    gnuplot_plot(subject->canvas, elements, CHART_PX);
}

/* The most rows that differ in nothing but the clause's value; of equal sets, the largest size. */
static GPtrArray *sweep_of(const Ranking *ranking, ClauseKind clause) {
    g_autoptr(GHashTable) sets =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    GPtrArray *best = NULL;
    EACH (const Row, row, ranking->rows) {
        double value = get_clause_value(row, clause);
        if (!row_ok(row) || !(value > 0) || row->role == ROLE_REPEAT)
            continue;
        const char *key = text(
            "%.0f %s %s %s", row->size, row->switches, row->flags,
            replace(
                row->directive,
                find_clause_in(summarize_directives(row->directive)->directives, (int)clause)->text,
                ""));
        if (!g_hash_table_contains(sets, key))
            g_hash_table_insert(sets, (void *)key, g_ptr_array_new());
        GPtrArray *set = g_hash_table_lookup(sets, key);
        add(set, row);
        if (!best || set->len > best->len ||
            (set->len == best->len && row->size > ((Row *)best->pdata[0])->size))
            best = set;
    }
    return best && best->len > 1 ? g_ptr_array_ref(best) : NULL;
}

static void draw_sweep(const Subject *subject, ClauseKind clause, const char *name,
                       const char *axis) {
    g_autoptr(GPtrArray) rows = sweep_of(subject->ranking, clause);
    if (!rows)
        return;
    g_ptr_array_set_size(rows, (int)MIN(rows->len, MOST_LINES));
    begin(subject, name, text("%s at size %.0f", name, ((Row *)rows->pdata[0])->size));
    g_autoptr(GPtrArray) elements =
        split("$d smooth unique with lines linecolor rgb '#999999' notitle", ";");
    Range values = nothing, speeds = nothing;
    gnuplot_say(subject->canvas, "$d << END");
    EACH (const Row, row, rows) {
        gnuplot_say(subject->canvas, "%g %g", get_clause_value(row, clause), speed(subject, row));
        widen(&values, get_clause_value(row, clause));
        widen(&speeds, speed(subject, row));
        add(elements, text("$d every ::%u::%u with points %s", row_index, row_index,
                           key_entry(subject, row)));
    }
    gnuplot_say(subject->canvas, "END");
    gnuplot_log_axis(subject->canvas, 'x', values.low, values.high, text("%s (log scale)", axis));
    gnuplot_log_axis(subject->canvas, 'y', speeds.low, speeds.high,
                     text("%s (log scale)", units[subject->measure]));
    gnuplot_plot(subject->canvas, elements, CHART_PX * 3 / 4);
}

static int by_time(const void *first, const void *second) {
    return compare_doubles(&(*(const Row *const *)first)->time_s,
                           &(*(const Row *const *)second)->time_s);
}

/* Bars of a kernel's time and its transfers', from the block $d: a line, 0, and where each part
 * ends. */
static void draw_bars(const Subject *subject, guint count, const char *label) {
    gnuplot_say(subject->canvas,
                "set xrange [0:*]\nset style fill solid noborder\nunset grid\nset xlabel '%s'\n"
                "set key outside bottom center horizontal height 1",
                label);
    static const char *const parts[][2] = {{"running", "#222222"}, {"moving data", "#882255"}};
    g_autoptr(GPtrArray) elements = g_ptr_array_new();
    for (int i = 0; i < 2; i++)
        add(elements, text("$d using %d:1:%d:%d:($1-0.35):($1+0.35) with boxxyerror linecolor rgb "
                           "'%s' title '%s'",
                           i + 2, i + 2, i + 3, parts[i][1], parts[i][0]));
    gnuplot_plot(subject->canvas, elements, FRAME_PX + LINE_PX * (int)(count + 2));
}

/* Start-up would dwarf the bars, so it is only given in figures. */
static void draw_time(const Subject *subject) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    EACH (const Row, row, subject->ranking->rows)
        if (row_ok(row) && !*row->program && row->process_s > 0 && row->mapped_s > 0 &&
            rows->len < MOST_LISTED && (!rows->len || row->size == ((Row *)rows->pdata[0])->size))
            add(rows, row);
    if (!rows->len)
        return;
    g_ptr_array_sort(rows, by_time);
    begin(subject, "time", text("where the time goes at size %.0f", ((Row *)rows->pdata[0])->size));
    list_axes(subject, rows->len);
    EACH (const Row, row, rows)
        list_entry(subject, row_index, row->variant,
                   text("%s of %s", format_time(row->mapped_s), format_time(row->process_s)));
    gnuplot_say(subject->canvas, "$d << END");
    EACH (const Row, row, rows)
        gnuplot_say(subject->canvas, "%u 0 %g %g", row_index + 1, 1e3 * row->time_s,
                    1e3 * row->mapped_s);
    gnuplot_say(subject->canvas, "END");
    draw_bars(subject, rows->len,
              "milliseconds (at the right: of a whole process, with its start-up and inputs)");
}

void figures_draw_profile(Canvas *canvas, const GPtrArray *originals) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    EACH (const Row, row, originals)
        if (row_ok(row) && row->process_s > 0 && rows->len < MOST_LISTED)
            add(rows, row);
    if (!rows->len)
        return;
    const Row *first = rows->pdata[0];
    Subject subject = {canvas};
    gnuplot_figure(canvas, NULL, text("%s regions", first->program),
                   text("%s on %s: where the time goes", first->program, first->hardware));
    list_axes(&subject, rows->len);
    EACH (const Row, row, rows)
        list_entry(&subject, row_index, row->kernel,
                   format_time(profiled_running(row) + row_get_transfer_time(row)));
    gnuplot_say(canvas, "$d << END");
    EACH (const Row, row, rows)
        gnuplot_say(canvas, "%u 0 %g %g", row_index + 1,
                    100 * profiled_running(row) / row->process_s,
                    100 * (profiled_running(row) + row_get_transfer_time(row)) / row->process_s);
    gnuplot_say(canvas, "END");
    draw_bars(&subject, rows->len, "percent of the run");
}

/* Each candidate of a search that was clearly the fastest so far: directives, then shapes. */
static void draw_steps(const Subject *subject) {
    const double clearly = 1.03;
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    g_autoptr(GPtrArray) elements = g_ptr_array_new();
    const Row *best = NULL;
    bool searched = false;
    for (Tier tier = TIER_DIRECTIVE; tier <= TIER_RESHAPED; tier++)
        EACH (const Row, row, subject->ranking->rows) {
            searched |= row->role == ROLE_REPEAT;
            /* A program's candidates are held against its original as that was replayed. */
            bool first = *row->program ? row->role == ROLE_REPEAT : row->role == ROLE_PLAIN;
            if (row_ok(row) && row->tier == tier && steps->len < MOST_LINES &&
                (best
                     ? !row->role && row->size == best->size && clearly * row->time_s < best->time_s
                     : first))
                add(steps, best = row);
        }
    if (!searched || steps->len < 2)
        return;
    begin(subject, "steps", "the gain from each step");
    list_axes(subject, steps->len);
    const Row *start = steps->pdata[0];
    EACH (const Row, row, steps) {
        const Row *before = steps->pdata[row_index - (row_index > 0)];
        list_entry(
            subject, row_index, row->variant,
            text("%s%s", format_time(row->time_s),
                 row_index ? text(", %sx", format_number(before->time_s / row->time_s)) : ""));
        gnuplot_say(subject->canvas, "$d%u << END\n%g %u\n%g %u\nEND", row_index,
                    start->time_s / before->time_s, row_index + 1, start->time_s / row->time_s,
                    row_index + 1);
        add(elements, text("$d%u with linespoints pointinterval 1 linewidth 4 %s notitle",
                           row_index, gnuplot_style(subject->canvas, row)));
    }
    gnuplot_log_axis(subject->canvas, 'x', 1, start->time_s / best->time_s,
                     "times faster than the first (log scale)");
    gnuplot_plot(subject->canvas, elements, FRAME_PX + LINE_PX * (int)steps->len);
}

static void draw_roofline(const Subject *subject) {
    g_autoptr(GPtrArray) rows = chosen_rows(subject->ranking, MOST_LINES, false);
    g_autoptr(GPtrArray) elements = g_ptr_array_new();
    g_autoptr(GPtrArray) roofs = g_ptr_array_new();
    g_autoptr(GString) data = g_string_new("");
    Range intensities = nothing, rates = nothing;
    double bandwidth = 0;
    EACH (const Row, row, rows) {
        if (!(row->gflops > 0 && row->gbps > 0 && row->limit_gflops > 0 && row->limit_gbps > 0))
            continue;
        bandwidth = row->limit_gbps;
        widen(&intensities, row->gflops / row->gbps);
        widen(&intensities, row->limit_gflops / bandwidth / 4);
        widen(&intensities, row->limit_gflops / bandwidth * 4);
        widen(&rates, row->gflops);
        widen(&rates, row->limit_gflops);
        bool drawn = false;
        EACH (const Row, other, roofs)
            drawn |= fabs(log(other->limit_gflops / row->limit_gflops)) < log(1.2);
        if (!drawn)
            add(roofs, row);
        g_string_append_printf(data, "$d%u << END\n%g %g\nEND\n", row_index,
                               row->gflops / row->gbps, row->gflops);
        add(elements, text("$d%u with points %s", row_index, key_entry(subject, row)));
    }
    if (!roofs->len)
        return;
    begin(subject, "roofline", text("roofline at %s GB/s", format_number(bandwidth)));
    gnuplot_say(subject->canvas, "%sset samples 400", data->str);
    EACH (const Row, roof, roofs)
        g_ptr_array_insert(
            elements, (int)roof_index,
            (void *)text("(%g * x < %g ? %g * x : %g) with lines linecolor rgb '#444444' "
                         "dashtype %u title '%s GFLOP/s'",
                         bandwidth, roof->limit_gflops, bandwidth, roof->limit_gflops,
                         (guint)roofs->len - roof_index, format_number(roof->limit_gflops)));
    widen(&rates, bandwidth * intensities.low);
    gnuplot_log_axis(subject->canvas, 'x', intensities.low, intensities.high,
                     "FLOP for each byte (log scale)");
    gnuplot_log_axis(subject->canvas, 'y', rates.low, rates.high, "GFLOP/s (log scale)");
    gnuplot_plot(subject->canvas, elements, CHART_PX);
}

void figures_draw(Canvas *canvas, const Ranking *ranking) {
    Subject subject = {canvas, ranking, measure_of(ranking)};
    if (!ranking->places->len)
        return;
    draw_steps(&subject);
    draw_ranking(&subject);
    draw_sizes(&subject);
    draw_sweep(&subject, CLAUSE_NUM_TEAMS, "num_teams", "teams asked for");
    draw_sweep(&subject, CLAUSE_THREAD_LIMIT, "thread_limit", "threads allowed in a team");
    draw_time(&subject);
    draw_roofline(&subject);
}
