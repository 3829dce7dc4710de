#include "source/frontend/preprocessor.h"
#include "source/frontend/lexer.h"

bool starts_preprocessor_line(const GArray *tokens, guint index) {
    return get_token(tokens, index)->starts_line && token_is(tokens, index, "#");
}

static Span get_line_span(const Conditional *conditional, guint index) {
    return g_array_index(conditional->lines, Span, index);
}

int find_branch(const Conditional *conditional, guint offset) {
    for (guint i = 0; i + 1 < conditional->lines->len; i++)
        if (get_line_span(conditional, i).end <= offset &&
            offset < get_line_span(conditional, i + 1).begin)
            return (int)i;
    return -1;
}

const GPtrArray *list_macro_definitions(const TranslationUnit *unit, const char *name) {
    return g_hash_table_lookup(unit->macros, name);
}

const MacroDefinition *find_macro(const TranslationUnit *unit, const char *name,
                                  const SourceFile *file, guint offset) {
    const GPtrArray *definitions = list_macro_definitions(unit, name);
    const MacroDefinition *last = NULL;
    if (definitions)
        EACH (const MacroDefinition, macro, definitions) {
            bool precedes =
                !macro->file || compare_positions(macro->file, macro->offset, file, offset) <= 0;
            bool is_later = !last || !last->file ||
                            (macro->file && compare_positions(macro->file, macro->offset,
                                                              last->file, last->offset) >= 0);
            if (macro->is_active && precedes && is_later)
                last = macro;
        }
    return last && last->body ? last : NULL;
}

bool is_literal_macro(const MacroDefinition *macro) {
    guint first = 0;
    while (token_is(macro->body, first, "("))
        first++;
    return !macro->parameters && macro->body->len == 2 * first + 1 &&
           get_token(macro->body, first)->kind == LEXEME_NUMBER;
}

/* The tokens from `begin` to `end` follow `#define` or `#undef`. */
static MacroDefinition *add_macro(TranslationUnit *unit, const GArray *tokens, guint begin,
                                  guint end, bool has_body) {
    MacroDefinition *macro = NEW(MacroDefinition, get_token(tokens, begin)->text);
    guint body = begin + 1;
    if (body < end && token_is(tokens, body, "(") && !get_token(tokens, body)->follows_space) {
        macro->parameters = g_ptr_array_new();
        for (body++; body < end && !token_is(tokens, body - 1, ")"); body++) {
            bool is_ellipsis = token_is(tokens, body, "...");
            macro->is_variadic |= is_ellipsis;
            if (get_token(tokens, body)->kind == LEXEME_IDENTIFIER)
                add(macro->parameters, get_token(tokens, body)->text);
            else if (is_ellipsis && get_token(tokens, body - 1)->kind != LEXEME_IDENTIFIER)
                add(macro->parameters, text("__VA_ARGS__"));
        }
    }
    if (has_body)
        append_tokens(macro->body = create_token_array(), tokens, body, end);
    if (!list_macro_definitions(unit, macro->name))
        g_hash_table_insert(unit->macros, (void *)macro->name, g_ptr_array_new());
    add(g_hash_table_lookup(unit->macros, macro->name), macro);
    return macro;
}

void define_flag_macro(TranslationUnit *unit, const char *definition) {
    const char *value = strchr(definition, '=');
    g_autoptr(GArray) tokens = tokenize(
        text("%.*s %s", (int)strcspn(definition, "="), definition, value ? value + 1 : "1"));
    add_macro(unit, tokens, 0, tokens->len, true)->is_active = true;
}

static void add_branch(Conditional *conditional, const GArray *tokens, guint begin, guint end) {
    const char *keyword = get_token(tokens, begin + 1)->text,
               *operand = join_tokens(tokens, begin + 2, end);
    Span line = {get_token(tokens, begin)->span.begin, get_token(tokens, end - 1)->span.end};
    g_array_append_val(conditional->lines, line);
    conditional->span = (Span){get_line_span(conditional, 0).begin, line.end};
    if (equal(keyword, "endif"))
        return;
    add(conditional->conditions, equal(keyword, "else")              ? NULL
                                 : g_str_has_suffix(keyword, "ndef") ? text("!defined(%s)", operand)
                                 : g_str_has_suffix(keyword, "def")  ? text("defined(%s)", operand)
                                                                     : operand);
    for (guint i = begin + 2; i < end; i++)
        if (get_token(tokens, i)->kind == LEXEME_IDENTIFIER && !token_is(tokens, i, "defined"))
            add_unique(conditional->names, get_token(tokens, i)->text);
}

static bool is_include_guard(const Conditional *conditional) {
    const GArray *tokens = conditional->file->tokens;
    guint first = file_find_token(conditional->file, conditional->span.begin),
          next = find_line_end(tokens, first);
    return conditional->file->includer && (!first || (first == 3 && token_is(tokens, 2, "once"))) &&
           conditional->span.end == get_token(tokens, tokens->len - 1)->span.end &&
           conditional->conditions->len == 1 && conditional->names->len == 1 &&
           token_is(tokens, next + 1, "define") &&
           token_is(tokens, next + 2, conditional->names->pdata[0]) &&
           find_line_end(tokens, next) <= next + 3 + token_is(tokens, next + 3, "1");
}

/* Returns the terminated conditionals, ordered by their starts. */
static GPtrArray *list_conditionals(const SourceFile *file) {
    GPtrArray *all = g_ptr_array_new();
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (guint i = 0, end; i < file->tokens->len; i = end) {
        end = find_line_end(file->tokens, i);
        const char *keyword = get_token(file->tokens, i + 1)->text;
        if (!starts_preprocessor_line(file->tokens, i) || end < i + 2)
            continue;
        if (g_strv_contains(LIST("if", "ifdef", "ifndef"), keyword)) {
            add(all, NEW(Conditional, file, .lines = g_array_new(false, false, sizeof(Span)),
                         g_ptr_array_new(), g_ptr_array_new(), -1));
            add(open, all->pdata[all->len - 1]);
        } else if (!open->len ||
                   !g_strv_contains(LIST("elif", "elifdef", "elifndef", "else", "endif"), keyword))
            continue;
        add_branch(open->pdata[open->len - 1], file->tokens, i, end);
        open->len -= equal(keyword, "endif");
    }
    EACH (Conditional, unterminated, open)
        g_ptr_array_remove(all, unterminated);
    return all;
}

static void read_conditionals(SourceFile *file) {
    g_autoptr(GPtrArray) all = list_conditionals(file);
    GArray *excluded = g_array_new(false, false, sizeof(Span));
    g_array_sort(file->skipped, compare_spans);
    EACH (Conditional, conditional, all) {
        bool is_evaluated = !is_include_guard(conditional);
        /* A later inclusion of the file skips all that its guard encloses. */
        while (!is_evaluated && file->skipped->len &&
               g_array_index(file->skipped, Span, 0).begin <= conditional->span.begin)
            g_array_remove_index(file->skipped, 0);
        for (guint i = 0; i < excluded->len; i++)
            is_evaluated &= !span_contains(g_array_index(excluded, Span, i), conditional->span);
        if (!is_evaluated)
            continue;
        add(file->conditionals, conditional);
        for (guint i = 0; i < conditional->conditions->len; i++) {
            Span body = {get_line_span(conditional, i).end,
                         get_line_span(conditional, i + 1).begin};
            if (conditional->active_branch < 0 && !file_is_skipped(file, body.end - 1))
                conditional->active_branch = (int)i;
            else
                g_array_append_val(excluded, body);
        }
    }
    g_array_sort(excluded, compare_spans);
    g_array_unref(file->skipped);
    file->skipped = excluded;
}

void read_preprocessor_lines(TranslationUnit *unit, SourceFile *file) {
    const GArray *tokens = file->tokens;
    read_conditionals(file);
    for (guint i = 0, end; i < tokens->len; i = end) {
        end = find_line_end(tokens, i);
        if (!starts_preprocessor_line(tokens, i) ||
            end < i + 3 - (get_token(tokens, i + 1)->kind == LEXEME_NUMBER))
            continue;
        Span line = {get_token(tokens, i)->span.begin, get_token(tokens, end - 1)->span.end};
        bool is_active = !file_is_skipped(file, line.begin),
             defines = token_is(tokens, i + 1, "define");
        if (defines || token_is(tokens, i + 1, "undef")) {
            MacroDefinition *macro = add_macro(unit, tokens, i + 2, end, defines);
            macro->file = file, macro->offset = line.begin, macro->is_active = is_active;
        }
        if (is_active && token_is(tokens, i + 1, "include"))
            g_array_append_val(file->includes, line);
        file->is_renumbered |= is_active && (token_is(tokens, i + 1, "line") ||
                                             get_token(tokens, i + 1)->kind == LEXEME_NUMBER);
    }
}
