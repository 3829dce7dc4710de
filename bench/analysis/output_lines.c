#include "analysis/output_lines.h"

#include <errno.h>

enum { MAX_LINE_FIELDS = 1024, MAX_LINE_BYTES = 65536 };

FILE *output_open_stream(const char *path) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        die("cannot read the program's output %s: %s", path, g_strerror(errno));
    return stream;
}

OutputLine output_line_open(const char *path) {
    return (OutputLine){output_open_stream(path), g_string_new(""),
                        g_array_new(false, false, sizeof(OutputToken))};
}

void output_line_close(OutputLine *line) {
    fclose(line->stream);
    g_string_free(line->text, true);
    g_array_free(line->tokens, true);
}

/* A long line is split by field count, so that numbers of different widths stay aligned. */
static void read_segment(OutputLine *line) {
    line->line_number += !line->is_partial;
    line->is_partial = false;
    g_string_truncate(line->text, 0);
    bool is_in_field = false;
    int byte, field_count = 0;
    while ((byte = getc_unlocked(line->stream)) != EOF && byte != '\n') {
        g_string_append_c(line->text, (char)byte);
        bool is_separator = byte <= ' ' || byte == ',' || byte == ';';
        field_count += is_in_field && is_separator;
        is_in_field = !is_separator;
        line->is_partial = field_count == MAX_LINE_FIELDS || line->text->len == MAX_LINE_BYTES;
        if (line->is_partial)
            break;
    }
    line->is_at_end = byte == EOF && !line->text->len;
}

static bool is_runtime_diagnostic(const char *line) {
    return line[0] == 'O' &&
           (g_str_has_prefix(line, "OMP: Warning #") || g_str_has_prefix(line, "OMP: Info #") ||
            g_str_has_prefix(line, "OMP: Hint"));
}

bool output_line_read(OutputLine *line) {
    for (read_segment(line); is_runtime_diagnostic(line->text->str); read_segment(line))
        line->diagnostic_count++;
    return !line->is_at_end;
}

static bool is_letter(char byte) {
    return g_ascii_isalpha(byte) || (guchar)byte >= 0x80;
}

static const char *skip_digits(const char *cursor) {
    while (g_ascii_isdigit(*cursor))
        cursor++;
    return cursor;
}

static const char *skip_word(const char *cursor) {
    while (is_letter(*cursor) || g_ascii_isdigit(*cursor))
        cursor++;
    return cursor;
}

/* Returns the end of the unsigned decimal number at `start`, or `start` if there is none. */
static const char *scan_number(const char *start, OutputTokenKind *kind) {
    const char *integer_end = skip_digits(start), *end = integer_end;
    if (*end == '.' && g_ascii_isdigit(end[1]))
        end = skip_digits(end + 1);
    if (end > start && g_ascii_tolower(*end) == 'e') {
        const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
        end = g_ascii_isdigit(*exponent) ? skip_digits(exponent) : end;
    }
    *kind = end == integer_end ? TOKEN_INTEGER : TOKEN_REAL;
    return end;
}

static OutputTokenKind classify_word(const char *start, size_t length) {
    if (length == 3 && !g_ascii_strncasecmp(start, "nan", length))
        return TOKEN_NAN;
    bool is_infinity =
        (length == 3 || length == 8) && !g_ascii_strncasecmp(start, "infinity", length);
    return is_infinity ? TOKEN_INFINITY : TOKEN_WORD;
}

/* Returns the end of the token at `start`. `12ms` is a number and a word; `3fa9` is one word. */
static const char *scan_token(const char *start, bool allows_sign, OutputTokenKind *kind) {
    const char *body = start + (allows_sign && (*start == '-' || *start == '+'));
    const char *number_end = scan_number(body, kind), *word_end = skip_word(number_end);
    if (number_end > body) {
        if (word_end == number_end || *kind == TOKEN_REAL || g_ascii_tolower(word_end[-1]) == 's')
            return number_end;
        *kind = TOKEN_WORD;
        return word_end;
    }
    *kind = classify_word(body, word_end - body);
    if (word_end > body && (body == start || *kind != TOKEN_WORD))
        return word_end;
    *kind = TOKEN_PUNCTUATION;
    return start + 1;
}

void output_line_tokenize(OutputLine *line) {
    g_array_set_size(line->tokens, 0);
    const char *cursor = line->text->str, *end = cursor + line->text->len;
    for (;;) {
        OutputToken token = {0};
        for (; cursor < end && g_ascii_isspace(*cursor); cursor++)
            token.indent++;
        if (cursor == end)
            return;
        bool allows_sign = cursor == line->text->str || !g_ascii_isalnum(cursor[-1]);
        token.start = cursor;
        cursor = scan_token(cursor, allows_sign, &token.kind);
        token.length = cursor - token.start;
        g_array_append_val(line->tokens, token);
    }
}

const OutputToken *output_line_get_token(const OutputLine *line, int index) {
    static const OutputToken empty = {TOKEN_PUNCTUATION, ""};
    return index >= 0 && index < (int)line->tokens->len
               ? &g_array_index(line->tokens, OutputToken, index)
               : &empty;
}

bool output_line_has_nan(const OutputLine *line) {
    for (int i = 0; i < (int)line->tokens->len; i++)
        if (output_line_get_token(line, i)->kind == TOKEN_NAN)
            return true;
    return false;
}
