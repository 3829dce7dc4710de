#include "report/terminal.h"
#include "base/format.h"
#include "report/answer.h"

enum { WIDEST = 120, PARAGRAPH = 100 };

void terminal_table(const GPtrArray *cells, const char *align) {
    guint columns = strlen(align);
    g_autofree size_t *widths = g_new0(size_t, columns);
    for (guint i = cells->len; i-- > 0;)
        if (i >= columns || widths[i])
            widths[i % columns] = MAX(widths[i % columns], strlen(cells->pdata[i]));
    g_autoptr(GString) line = g_string_new("");
    EACH (const char, cell, cells) {
        guint column = cell_index % columns;
        if (widths[column]) {
            size_t start = line->len + 2, spare = widths[column] - strlen(cell);
            g_string_set_size(line, start + widths[column]);
            memset(line->str + start - 2, ' ', widths[column] + 2);
            for (char *to = line->str + start + (align[column] == 'r' ? spare : 0); *cell; cell++)
                *to++ = g_ascii_iscntrl(*cell) ? ' ' : *cell;
        }
        if (column == columns - 1) {
            printf("%.*s\n", (int)MAX(WIDEST, line->len - widths[column]), g_strchomp(line->str));
            g_string_truncate(line, 0);
        }
    }
}

static void print_places(const Ranking *ranking, bool ranked) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    for (int i = 0; i < ANSWER_COLUMNS; i++)
        add(cells, answer_headings[i]);
    EACH (const Place, place, ranking->places) {
        const char *line[ANSWER_COLUMNS];
        answer_cells(place, line);
        for (int i = 0; i < ANSWER_COLUMNS && !place->rank != ranked; i++)
            add(cells, line[i]);
    }
    if (cells->len > ANSWER_COLUMNS && !ranked)
        printf("\n  %s\n", answer_apart);
    if (cells->len > ANSWER_COLUMNS)
        terminal_table(cells, "rlrrrrrrrl");
}

void terminal_say(const char *paragraph) {
    int indent = 2 + (int)strspn(paragraph, " "), used = 0;
    g_autoptr(GPtrArray) words = split(paragraph, " \n");
    EACH (const char, word, words) {
        /* A number stays with its unit. */
        bool tied = g_ascii_isdigit(*word) && word_index + 1 < words->len;
        size_t length = strlen(word) + (tied ? 1 + strlen(words->pdata[word_index + 1]) : 0);
        if (used && used + 1 + length > PARAGRAPH)
            used = 0, putchar('\n');
        used += printf("%*s%s", used ? 1 : indent, "", word);
    }
    putchar('\n');
}

void terminal_print_code(const char *lines) {
    if (*lines)
        printf("      %s\n", replace(lines, "\n", "\n      "));
}

/* Sizes that a ranked variant was too slow for show in its size, and are only counted here. */
void terminal_print_unfinished(const GPtrArray *rows) {
    g_autoptr(GHashTable) sharing = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    int too_slow = 0;
    EACH (const Row, row, rows)
        if (!row_ok(row)) {
            if (!g_hash_table_contains(sharing, row->note))
                g_hash_table_insert(sharing, (void *)row->note, g_new0(guint, 1));
            ++*(guint *)g_hash_table_lookup(sharing, row->note);
        }
    EACH (const Row, row, rows) {
        const guint *shared = g_hash_table_lookup(sharing, row->note);
        guint count = shared ? *shared : 0;
        too_slow += row->skip == SKIP_TOO_SLOW;
        if (!row_ok(row) && row->skip != SKIP_TOO_SLOW && g_hash_table_remove(sharing, row->note))
            printf(
                "  %s: %s at size %.0f%s: %s\n", status_names[row->status], row->variant, row->size,
                count > 1 ? text(", and %s", format_plural(count - 1, "more row")) : "", row->note);
    }
    if (too_slow)
        printf("  Rows skipped as too slow for their size: %d.\n", too_slow);
}

void terminal_print(const GPtrArray *rows) {
    g_autoptr(GPtrArray) all = rankings_of(rows);
    EACH (const Ranking, ranking, all) {
        printf("\n%s%s%s%s\n", ranking->title, answer_size(ranking),
               *ranking->hardware ? " on " : "", ranking->hardware);
        print_places(ranking, true);
        print_places(ranking, false);
        terminal_print_unfinished(ranking->rows);
        g_autoptr(GPtrArray) findings = answer_findings(ranking);
        g_autoptr(GPtrArray) causes = answer_causes(ranking);
        EACH (const Finding, finding, findings) {
            fputs(finding_index ? "" : "\n", stdout);
            terminal_say(finding->sentence);
            terminal_print_code(finding->code);
        }
        EACH (const char, cause, causes) {
            fputs(cause_index ? "" : "\n", stdout);
            terminal_say(cause);
        }
    }
    const char *note = answer_device_note(all);
    if (note) {
        putchar('\n');
        terminal_say(note);
    }
}

bool terminal_print_failures(const GPtrArray *rows, bool whole) {
    g_autoptr(GPtrArray) without_ok = g_ptr_array_new();
    int failures = 0;
    EACH (const Row, row, rows) {
        failures += row_failed(row);
        if (whole && !contains(without_ok, row_kernel_title(row)))
            add(without_ok, g_intern_string(row_kernel_title(row)));
    }
    EACH (const Row, row, rows)
        if (row_ok(row))
            g_ptr_array_remove(without_ok, (void *)g_intern_string(row_kernel_title(row)));
    if (failures)
        printf("%s failed.\n", format_plural(failures, "row"));
    if (without_ok->len)
        printf("No row is ok for %s.\n", join(without_ok, ", "));
    return failures || without_ok->len;
}
