#include "report/page.h"
#include "base/files.h"
#include "base/format.h"
#include "report/answer.h"
#include "report/gnuplot.h"
#include "report/profiled.h"
#include "report/transfer_advice.h"
#include "results/csv.h"
#include "results/patch_file.h"

/* Every %s is escaped, so whatever a row says stays text. */
G_GNUC_PRINTF(2, 3) static void html(GString *page, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *escaped = g_markup_vprintf_escaped(format, values);
    va_end(values);
    g_string_append(page, escaped);
}

static void write_cells(GString *page, const char *tag, const char *const *cells, int count) {
    html(page, "<tr>");
    for (int i = 0; i < count; i++)
        html(page, "<%s>%s</%s>", tag, cells[i], tag);
    html(page, "</tr>\n");
}

static void write_figures(GString *page, const PageContents *contents, const Ranking *ranking) {
    EACH (const Figure, figure, contents->figures) {
        if (figure->ranking != ranking)
            continue;
        const char *svg = read_file(text("%s/plots/%s.svg", contents->folder, figure->file));
        g_autofree char *encoded = g_base64_encode((const guchar *)svg, strlen(svg));
        html(page, "<div class=wide><img alt=\"%s\" src=\"data:image/svg+xml;base64,%s\"></div>\n",
             figure->title, encoded);
    }
}

static void write_list(GString *page, const char *heading, const GPtrArray *sentences) {
    if (!sentences->len)
        return;
    html(page, "<h3>%s</h3>\n<ul>\n", heading);
    EACH (const char, sentence, sentences) {
        g_auto(GStrv) pieces = g_strsplit(sentence, "`", -1);
        html(page, "<li>");
        for (int i = 0; pieces[i]; i++)
            html(page, i % 2 ? "<code>%s</code>" : "%s", pieces[i]);
        html(page, "</li>\n");
    }
    html(page, "</ul>\n");
}

static void write_patch(GString *page, const PageContents *contents) {
    const char *path = patch_file_get_path(contents->folder, PATCH_TUNE, PATCH_VERIFIED);
    if (exists(path)) {
        html(page, "<h3>The patch</h3>\n");
        if (contents->setup->patched_s > 0)
            html(page, "<p>Program time: %s before, %s after.</p>\n",
                 format_time(contents->setup->program_s), format_time(contents->setup->patched_s));
        html(page, "<pre>%s</pre>\n", valid_text(read_file(path)));
    }
    for (PatchState state = PATCH_UNVERIFIED; state <= PATCH_WITHDRAWN; state++) {
        path = patch_file_get_path(contents->folder, PATCH_TUNE, state);
        if (exists(path))
            html(page, "<h3>No verified patch</h3>\n<p>%s %s the output check.</p>\n",
                 name_of(path), state == PATCH_WITHDRAWN ? "failed" : "has not passed");
    }
}

static void write_profile(GString *page, const PageContents *contents) {
    const Row *first = contents->originals->pdata[0];
    html(page,
         "<h2 id=profile>%s <small>%s</small></h2>\n<p>%s</p>\n<div class=wide><table "
         "class=profile>\n",
         first->program, first->hardware, profiled_summary(contents->originals, NAN));
    g_autoptr(GPtrArray) cells = profiled_cells(contents->originals);
    for (guint i = 0; i < cells->len; i += PROFILED_COLUMNS)
        write_cells(page, i ? "td" : "th", (const char *const *)cells->pdata + i, PROFILED_COLUMNS);
    html(page, "</table></div>\n");
    write_figures(page, contents, NULL);
    g_autoptr(GPtrArray) causes = profiled_causes(contents->originals);
    g_autoptr(GPtrArray) wastes = transfers_read(contents->folder);
    g_autoptr(GPtrArray) findings = g_ptr_array_new();
    EACH (const Waste, waste, wastes)
        add(findings, text("%s %s", describe_waste(waste), advise_on_waste(waste, wastes)));
    write_list(page, "Causes", causes);
    write_list(page, "Wasteful transfers", findings);
    write_patch(page, contents);
}

static void write_table(GString *page, const Ranking *ranking, bool ranked) {
    int count = 0;
    EACH (const Place, place, ranking->places) {
        const char *cells[ANSWER_COLUMNS];
        if (!place->rank == ranked)
            continue;
        if (!count++) {
            html(page, "<p class=aside>%s</p>\n<div class=wide><table class=\"ranks %s\">\n",
                 ranked ? "An = marks variants that the data cannot tell apart." : answer_apart,
                 ranked ? "ranked" : "apart");
            write_cells(page, "th", answer_headings, ANSWER_COLUMNS);
        }
        answer_cells(place, cells);
        write_cells(page, "td", cells, ANSWER_COLUMNS);
    }
    if (count)
        html(page, "</table></div>\n");
}

/* The answer, its code, its causes, the table and the plots. */
static void write_section(GString *page, const PageContents *contents, const Ranking *ranking,
                          guint number) {
    html(page, "<h2 id=k%u>%s%s <small>%s</small></h2>\n", number, ranking->title,
         answer_size(ranking), ranking->hardware);
    g_autoptr(GPtrArray) findings = answer_findings(ranking);
    g_autoptr(GPtrArray) causes = answer_causes(ranking);
    if (!findings->len)
        html(page, "<p>No offloaded variant finished with a right result.</p>\n");
    EACH (const Finding, finding, findings) {
        html(page, "<p>%s</p>\n", finding->sentence);
        if (*finding->code)
            html(page, "<pre>%s</pre>\n", finding->code);
    }
    const Row *row = ranking->rows->pdata[0];
    if (*row->maps)
        html(page, "<p class=aside>Timed with the arrays on the device: <code>%s</code></p>\n",
             row->maps);
    write_list(page, "Causes", causes);
    write_table(page, ranking, true);
    write_table(page, ranking, false);
    html(page, "<details><summary>The variants' directives</summary><dl>\n");
    EACH (const Place, place, ranking->places)
        if (*place->row->directive)
            html(page, "<dt>%s <small>%s</small></dt><dd><pre>%s</pre></dd>\n", place->row->variant,
                 place->row->switches, row_pragmas(place->row));
    html(page, "</dl></details>\n");
    write_figures(page, contents, ranking);
}

/* Returns how many there are. */
static int write_unfinished(GString *page, const GPtrArray *all, bool failed) {
    int count = 0;
    EACH (const Ranking, ranking, all) {
        EACH (const Row, row, ranking->rows) {
            if (row_ok(row) || row_failed(row) != failed)
                continue;
            count++;
            html(page, "<p><b>%s</b> %s %s at size %.0f: %s</p>\n", status_names[row->status],
                 row->kernel, row->variant, row->size, row->note);
        }
    }
    return count;
}

static void write_failures(GString *page, const GPtrArray *all) {
    html(page, "<h2 id=failures>Failed rows</h2>\n");
    if (!write_unfinished(page, all, true))
        html(page, "<p>None.</p>\n");
    g_autoptr(GString) rest = g_string_new("");
    int count = write_unfinished(rest, all, false);
    if (count)
        g_string_append_printf(
            page, "<details><summary>Skipped or out of time: %d</summary>\n%s</details>\n", count,
            rest->str);
}

static void write_question(Record *record, void *page) {
    const char *cell[6];
    for (size_t i = 0; i < G_N_ELEMENTS(cell); i++)
        cell[i] = valid_text(record->cells[i]);
    html(page,
         "<h3>%s <small>%s</small></h3>\n<p class=lines>%s</p>\n<p><b>Key: %s.%s%s</b> %s</p>\n",
         cell[0], cell[3], cell[5], cell[1], *cell[2] ? " Observed: " : "",
         *cell[2] ? text("%s.", cell[2]) : "", cell[4]);
}

static void write_repeat(GString *page, const Setup *setup) {
    html(page, "<h2 id=repeat>How to repeat the run</h2>\n");
    if (!*setup->command) {
        html(page, "<p>There is no run.txt beside these results.</p>\n");
        return;
    }
    html(page, "<pre>%s</pre>\n<table class=setup>\n", setup->command);
    for (const Field *field = setup_fields; field->name; field++)
        if (*field_text(field, setup) && field->offset != offsetof(Setup, command))
            write_cells(page, "td", LIST(field->name, field_text(field, setup)), 2);
    html(page, "</table>\n");
}

void page_write(const PageContents *contents) {
    const char *quiz = text("%s/quiz.csv", contents->folder);
    g_autoptr(GString) page = g_string_new(read_file(text("%s/scripts/report-head.html", home())));
    if (contents->rankings->len) {
        html(page, "<nav>");
        EACH (const Ranking, ranking, contents->contests)
            html(page, "<a href=#k%u>%s</a> ", ranking_index, ranking->title);
        html(page, "<a href=#failures>Failed rows</a> <a href=#repeat>Repeat</a>");
        html(page, exists(quiz) ? " <a href=#quiz>Quiz</a></nav>\n" : "</nav>\n");
        const char *note = answer_device_note(contents->rankings);
        if (note)
            html(page, "<p class=aside>%s</p>\n", note);
        if (contents->originals->len)
            write_profile(page, contents);
        EACH (const Ranking, ranking, contents->contests)
            write_section(page, contents, ranking, ranking_index);
        write_failures(page, contents->rankings);
    }
    if (exists(quiz)) {
        html(page, "<h2 id=quiz>Quiz</h2>\n");
        csv_read(quiz,
                 (const char *[]){"id", "key", "answer", "verdict", "evidence", "question", NULL},
                 5, write_question, page);
    }
    if (contents->rankings->len)
        write_repeat(page, contents->setup);
    write_file(text("%s/report.html", contents->folder), page->str);
}
