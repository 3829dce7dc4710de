#include "source/frontend/lexer.h"

GArray *create_token_array(void) {
    return g_array_new(false, false, sizeof(SourceToken));
}

void append_tokens(GArray *destination, const GArray *tokens, guint begin, guint end) {
    if (begin < end)
        g_array_append_vals(destination, get_token(tokens, begin), end - begin);
}

guint find_line_end(const GArray *tokens, guint begin) {
    guint end = begin + 1;
    while (!get_token(tokens, end)->starts_line)
        end++;
    return end;
}

static bool is_identifier_character(char character) {
    return g_ascii_isalnum(character) || character == '_' || character == '$' || character & 0x80;
}

/* Returns the length of the line splice at `at`; or 0. */
static size_t measure_splice(const char *at) {
    size_t length = *at == '\\' ? 1 + strspn(at + 1, " \t\r") : 0;
    return length && at[length] == '\n' ? length + 1 : 0;
}

/* Returns the length of the white space, splice or comment at `at`; or 0. */
static size_t measure_space(const char *at) {
    const char *end = at;
    if (at[0] == '/' && at[1] == '*') {
        for (end += 2; *end && (end[0] != '*' || end[1] != '/');)
            end++;
        return (size_t)(end - at) + (*end ? 2 : 0);
    }
    if (at[0] != '/' || at[1] != '/')
        return g_ascii_isspace(*at) || *at == '\v' ? 1 : measure_splice(at);
    while (*end && *end != '\n')
        end += MAX(measure_splice(end), 1);
    return (size_t)(end - at);
}

/* An unterminated literal, as in excluded prose, ends with its line. */
static const char *skip_quoted(const char *opening, bool is_raw) {
    if (is_raw) {
        const char *closing = text(")%.*s\"", (int)strcspn(opening + 1, "(\n"), opening + 1);
        if (strstr(opening, closing))
            return strstr(opening, closing) + strlen(closing);
    }
    const char *end = opening + 1;
    while (*end && *end != *opening && *end != '\n')
        end += measure_splice(end) ? measure_splice(end) : 1U + (*end == '\\' && end[1]);
    return end + (*end == *opening);
}

static const char *skip_token(const char *at, LexemeKind *kind) {
    static const char *const punctuators[] = {
        "...", "<<=", ">>=", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&",
        "||",  "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "##", "::", NULL};
    const char *end = at;
    if (g_ascii_isdigit(*at) || (*at == '.' && g_ascii_isdigit(at[1]))) {
        *kind = LEXEME_NUMBER;
        while (is_identifier_character(*end) || *end == '.' ||
               (*end == '\'' && g_ascii_isalnum(end[1])) ||
               ((*end == '+' || *end == '-') && strchr("eEpP", end[-1])))
            end++;
        return end;
    }
    while (is_identifier_character(*end))
        end++;
    bool is_raw =
        *end == '"' && end > at && end[-1] == 'R' && strspn(at, "uUL8R") == (size_t)(end - at);
    *kind = is_raw || *at == '"' || *at == '\'' ? LEXEME_STRING
            : end > at                          ? LEXEME_IDENTIFIER
                                                : LEXEME_PUNCTUATOR;
    if (*kind != LEXEME_PUNCTUATOR)
        return *kind == LEXEME_STRING ? skip_quoted(end, is_raw) : end;
    for (const char *const *punctuator = punctuators; *punctuator; punctuator++)
        if (!strncmp(at, *punctuator, strlen(*punctuator)))
            return at + strlen(*punctuator);
    return at + 1;
}

GArray *tokenize(const char *source) {
    GArray *tokens = create_token_array();
    SourceToken token = {.starts_line = true};
    const char *at = source + (strncmp(source, "\xef\xbb\xbf", 3) ? 0 : 3);
    while (*at) {
        size_t space = measure_space(at);
        if (space) {
            token.starts_line |= *at == '\n', token.follows_space = true;
            at += space;
            continue;
        }
        const char *end = skip_token(at, &token.kind);
        token.span = (Span){at - source, end - source};
        token.text = keep(g_strndup(at, (gsize)(end - at)));
        g_array_append_val(tokens, token);
        token = (SourceToken){0}, at = end;
    }
    return tokens;
}
