#include "source/codegen/edit.h"
#include "source/ir/node.h"

void edit_add(GPtrArray *edits, Span span, const char *replacement) {
    add(edits, NEW(Edit, span, replacement));
}

void edit_delete(GPtrArray *edits, const SourceFile *file, Span span) {
    if (file_starts_line(file, span.begin) && file_ends_line(file, span.end)) {
        span.begin -= strlen(file_get_indent(file, span.begin));
        span.end += strcspn(file->text + span.end, "\n");
        span.end += file->text[span.end] == '\n';
    }
    edit_add(edits, span, "");
}

/* An insertion precedes a replacement at the same offset. */
static int compare_edits(const void *first, const void *second) {
    Span a = (*(const Edit *const *)first)->span, b = (*(const Edit *const *)second)->span;
    return a.begin != b.begin ? compare_spans(&a, &b) : (b.end == b.begin) - (a.end == a.begin);
}

GPtrArray *merge_adjacent_edits(const SourceFile *file, const GPtrArray *edits) {
    g_autoptr(GPtrArray) sorted = copy_array(edits);
    g_ptr_array_sort(sorted, compare_edits);
    GPtrArray *merged = g_ptr_array_new();
    Edit *last = NULL;
    EACH (const Edit, edit, sorted) {
        const char *gap = last ? file_get_text(file, (Span){last->span.end, edit->span.begin}) : "";
        if (last && *last->replacement && !gap[strspn(gap, " \t\r\n")])
            *last = (Edit){{last->span.begin, edit->span.end},
                           text("%s%s%s", last->replacement, gap, edit->replacement)};
        else
            add(merged, last = g_memdup2(edit, sizeof *edit));
    }
    return merged;
}

const char *edit_apply(const SourceFile *file, Span span, const GPtrArray *edits) {
    g_autoptr(GPtrArray) sorted = copy_array(edits);
    g_ptr_array_sort(sorted, compare_edits);
    GString *result = g_string_new("");
    g_autoptr(GHashTable) insertions = g_hash_table_new(NULL, NULL);
    guint position = span.begin;
    EACH (const Edit, edit, sorted) {
        /* A deleted line can start before the span does, or before an earlier deletion ends. */
        guint begin = *edit->replacement ? edit->span.begin : MAX(edit->span.begin, position);
        bool is_repeated = edit->span.begin == edit->span.end && !edit->is_repeatable &&
                           !g_hash_table_add(insertions, (void *)text("%u %s", edit->span.begin,
                                                                      edit->replacement));
        if (begin < position || edit->span.end < begin || edit->span.end > span.end || is_repeated)
            continue;
        g_string_append_len(result, file->text + position, begin - position);
        g_string_append(result, edit->replacement);
        position = edit->span.end;
    }
    g_string_append_len(result, file->text + position, span.end - position);
    return keep(g_string_free(result, false));
}

const char *edit_copy(const SourceFile *file, Span span, const GPtrArray *edits) {
    g_autoptr(GPtrArray) all = copy_array(edits);
    EACH (const Conditional, conditional, file->conditionals) {
        const Span *lines = &g_array_index(conditional->lines, Span, 0);
        int last = (int)conditional->lines->len - 1, active = conditional->active_branch;
        Span before = {lines[0].begin, lines[active < 0 ? last : active].end},
             after = {lines[active + 1].begin, lines[last].end};
        if (span_contains(span, before))
            edit_delete(all, file, before);
        if (active >= 0 && span_contains(span, after))
            edit_delete(all, file, after);
    }
    return edit_apply(file, span, all);
}

const char *edit_file(const SourceFile *file, const GPtrArray *edits) {
    const char *result = edit_apply(file, (Span){0, strlen(file->text)}, edits);
    bool has_only_crlf = file->line_starts->len > 1;
    for (guint i = 1; i < file->line_starts->len; i++) {
        guint start = g_array_index(file->line_starts, guint, i);
        has_only_crlf &= start > 1 && file->text[start - 2] == '\r';
    }
    return has_only_crlf ? replace(replace(result, "\r\n", "\n"), "\n", "\r\n") : result;
}
