/* Reads a program's text output line by line, in bounded memory, and splits lines into tokens. */
#ifndef OUTPUT_LINES_H
#define OUTPUT_LINES_H

#include "base/text.h"

typedef enum {
    TOKEN_INTEGER,
    TOKEN_REAL,
    TOKEN_INFINITY,
    TOKEN_NAN,
    TOKEN_WORD,
    TOKEN_PUNCTUATION,
} OutputTokenKind;

typedef struct {
    OutputTokenKind kind;
    const char *start; /* points into the line's text */
    guint length;
    guint indent; /* bytes of white space before `start` */
} OutputToken;

/* A line of over 1,024 fields or 64 KiB is read as several OutputLines with one `line_number`. */
typedef struct {
    FILE *stream;
    GString *text;  /* without the newline */
    GArray *tokens; /* of OutputToken; valid after output_line_tokenize */
    guint64 line_number;
    guint64 diagnostic_count; /* lines of the OpenMP runtime that were skipped */
    bool is_partial;          /* the line continues after `text` */
    bool is_at_end;
} OutputLine;

/* Opens `path` for reading. A failure is fatal. */
FILE *output_open_stream(const char *path);

OutputLine output_line_open(const char *path);
void output_line_close(OutputLine *line);

/* Reads the next line, skipping libomp's warnings, which depend on the launch configuration.
 * Returns false at the end of the file. */
bool output_line_read(OutputLine *line);

void output_line_tokenize(OutputLine *line);

/* Returns the token at `index`, or an empty punctuation token if `index` is out of range. */
const OutputToken *output_line_get_token(const OutputLine *line, int index);

bool output_line_has_nan(const OutputLine *line);

static inline bool output_token_is_finite(const OutputToken *token) {
    return token->kind == TOKEN_INTEGER || token->kind == TOKEN_REAL;
}

static inline bool output_token_is_number(const OutputToken *token) {
    return token->kind <= TOKEN_NAN;
}

static inline bool output_tokens_are_equal(const OutputToken *first, const OutputToken *second) {
    return first->length == second->length && !memcmp(first->start, second->start, first->length);
}

#endif
