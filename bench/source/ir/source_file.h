/* A source file as one translation unit sees it: its text, tokens and preprocessor conditionals. */
#ifndef SOURCE_FILE_H
#define SOURCE_FILE_H

#include "base/text.h"

/* A half-open range of byte offsets. */
typedef struct {
    guint begin, end;
} Span;

typedef enum { LEXEME_IDENTIFIER, LEXEME_NUMBER, LEXEME_STRING, LEXEME_PUNCTUATOR } LexemeKind;

typedef struct {
    LexemeKind kind;
    const char *text;
    Span span;
    bool starts_line, follows_space;
} SourceToken;

/* A macro invocation. */
typedef struct {
    Span span;
    int parent; /* the index of the invocation whose argument contains it; or -1 */
} Expansion;

typedef struct SourceFile SourceFile;
typedef struct TranslationUnit TranslationUnit;

/* An #if, with its #elif and #else branches. */
typedef struct {
    const SourceFile *file;
    Span span;             /* from #if to the end of #endif */
    GArray *lines;         /* of Span: each directive, #endif included */
    GPtrArray *conditions; /* for each branch, its condition as an expression; null for #else */
    GPtrArray *names;      /* the identifiers in the conditions */
    int active_branch;     /* -1 if no branch is taken */
} Conditional;

struct SourceFile {
    const TranslationUnit *unit;
    const char *path;
    const char *name; /* relative to the project */
    const char *text;
    const SourceFile *includer; /* null for the main file */
    guint include_offset;
    bool is_in_project;
    bool is_harness;    /* offbench.h, whose macros are the same in every build of a kernel */
    bool is_renumbered; /* it has a #line directive */
    GArray *tokens;
    GHashTable *identifiers; /* the set of its tokens' spellings */
    GArray *line_starts;     /* of guint */
    GArray *skipped;         /* of Span: text that conditionals exclude */
    GArray *expansions;      /* of Expansion, ordered by their starts */
    GArray *includes;        /* of Span: active #include lines */
    GPtrArray *conditionals; /* those that the preprocessor evaluated, without the include guard */
    GPtrArray *directives;   /* the active pragmas, in order */
};

static inline bool span_contains(Span outer, Span inner) {
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

static inline bool spans_overlap(Span a, Span b) {
    return a.begin < b.end && b.begin < a.end;
}

/* Orders structs that start with a Span, by its start. */
int compare_spans(const void *first, const void *second);

const char *file_get_text(const SourceFile *file, Span span);
int file_get_line(const SourceFile *file, guint offset);
guint file_get_line_start(const SourceFile *file, guint offset);

/* Returns the white space at the start of the line that contains `offset`. */
const char *file_get_indent(const SourceFile *file, guint offset);

/* These return whether only white space precedes, or follows, `offset` on its line. */
bool file_starts_line(const SourceFile *file, guint offset);
bool file_ends_line(const SourceFile *file, guint offset);

/* Returns the index of the first token that begins at or after `offset`. */
guint file_find_token(const SourceFile *file, guint offset);

bool file_is_skipped(const SourceFile *file, guint offset);

/* Returns the innermost macro invocation that has `offset` in its interior; or an empty span. */
Span file_find_enclosing_expansion(const SourceFile *file, guint offset);

/* Returns whether a macro invocation starts in `span`, or encloses its start. */
bool file_has_expansion(const SourceFile *file, Span span);

/* Orders two positions of one translation unit as the preprocessor reads them. */
int compare_positions(const SourceFile *a, guint a_offset, const SourceFile *b, guint b_offset);

/* Returns a token with empty text if `index` is out of range. */
const SourceToken *get_token(const GArray *tokens, guint index);
bool token_is(const GArray *tokens, guint index, const char *spelling);

/* Returns the tokens from `begin` up to `end` on one line. */
const char *join_tokens(const GArray *tokens, guint begin, guint end);

/* Returns the index of the token that closes the bracket at `opening`: `opening` itself if that is
 * no bracket, or the token count if it is not closed. */
guint find_closing_bracket(const GArray *tokens, guint opening);

/* Returns the index of the first token `spelling` outside brackets, from `begin`; or `end`. */
guint find_top_level_token(const GArray *tokens, guint begin, guint end, const char *spelling);

#endif
