#include "source/ir/source_file.h"

int compare_spans(const void *first, const void *second) {
    guint a = ((const Span *)first)->begin, b = ((const Span *)second)->begin;
    return (a > b) - (a < b);
}

const char *file_get_text(const SourceFile *file, Span span) {
    return keep(g_strndup(file->text + span.begin, MAX(span.end, span.begin) - span.begin));
}

/* Returns the index of the first element whose guint at `key_offset` is at least `value`. */
static guint find_lower_bound(GArray *array, size_t key_offset, guint value) {
    guint low = 0, high = array->len, size = g_array_get_element_size(array);
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (G_STRUCT_MEMBER(guint, array->data, (size_t)middle * size + key_offset) < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int file_get_line(const SourceFile *file, guint offset) {
    return (int)find_lower_bound(file->line_starts, 0, offset + 1);
}

guint file_get_line_start(const SourceFile *file, guint offset) {
    return g_array_index(file->line_starts, guint, file_get_line(file, offset) - 1);
}

const char *file_get_indent(const SourceFile *file, guint offset) {
    guint start = file_get_line_start(file, offset);
    return file_get_text(file, (Span){start, start + strspn(file->text + start, " \t")});
}

bool file_starts_line(const SourceFile *file, guint offset) {
    guint start = file_get_line_start(file, offset);
    return start + strspn(file->text + start, " \t") >= offset;
}

bool file_ends_line(const SourceFile *file, guint offset) {
    return strchr("\n", file->text[offset + strspn(file->text + offset, " \t\r")]);
}

guint file_find_token(const SourceFile *file, guint offset) {
    return find_lower_bound(file->tokens, offsetof(SourceToken, span.begin), offset);
}

bool file_is_skipped(const SourceFile *file, guint offset) {
    guint next = find_lower_bound(file->skipped, 0, offset + 1);
    return next && offset < g_array_index(file->skipped, Span, next - 1).end;
}

Span file_find_enclosing_expansion(const SourceFile *file, guint offset) {
    for (int i = (int)find_lower_bound(file->expansions, 0, offset) - 1; i >= 0;) {
        const Expansion *expansion = &g_array_index(file->expansions, Expansion, i);
        if (offset < expansion->span.end)
            return expansion->span;
        i = expansion->parent;
    }
    return (Span){0, 0};
}

bool file_has_expansion(const SourceFile *file, Span span) {
    return file_find_enclosing_expansion(file, span.begin).end ||
           find_lower_bound(file->expansions, 0, span.begin) !=
               find_lower_bound(file->expansions, 0, span.end);
}

static int get_include_depth(const SourceFile *file) {
    return file->includer ? 1 + get_include_depth(file->includer) : 0;
}

int compare_positions(const SourceFile *a, guint a_offset, const SourceFile *b, guint b_offset) {
    if (a == b)
        return (a_offset > b_offset) - (a_offset < b_offset);
    if (a->includer && get_include_depth(a) >= get_include_depth(b))
        return compare_positions(a->includer, a->include_offset, b, b_offset);
    return b->includer ? compare_positions(a, a_offset, b->includer, b->include_offset) : 0;
}

const SourceToken *get_token(const GArray *tokens, guint index) {
    static const SourceToken none = {LEXEME_PUNCTUATOR, "", .starts_line = true};
    return index < tokens->len ? &g_array_index(tokens, SourceToken, index) : &none;
}

bool token_is(const GArray *tokens, guint index, const char *spelling) {
    return equal(get_token(tokens, index)->text, spelling);
}

const char *join_tokens(const GArray *tokens, guint begin, guint end) {
    GString *line = g_string_new("");
    for (guint i = begin; i < end; i++) {
        const SourceToken *token = get_token(tokens, i);
        g_string_append(line, i > begin && token->follows_space ? " " : "");
        g_string_append(line, token->text);
    }
    return keep(g_string_free(line, false));
}

static int get_bracket_change(const SourceToken *token) {
    return token->kind != LEXEME_PUNCTUATOR ? 0
           : strchr("([{", *token->text)    ? 1
                                            : -(strchr(")]}", *token->text) != NULL);
}

guint find_closing_bracket(const GArray *tokens, guint opening) {
    int depth = 0;
    for (guint i = opening; i < tokens->len; i++) {
        depth += get_bracket_change(get_token(tokens, i));
        if (depth <= 0)
            return i;
    }
    return MAX(tokens->len, opening);
}

guint find_top_level_token(const GArray *tokens, guint begin, guint end, const char *spelling) {
    for (guint i = begin; i < end; i = find_closing_bracket(tokens, i) + 1)
        if (token_is(tokens, i, spelling))
            return i;
    return end;
}
