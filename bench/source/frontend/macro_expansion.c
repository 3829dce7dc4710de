#include "source/frontend/macro_expansion.h"
#include "source/frontend/lexer.h"
#include "source/frontend/preprocessor.h"

enum { MAX_EXPANDED_TOKENS = 100000 };

const MacroDefinition *find_context_macro(const MacroContext *context, const char *name) {
    return find_macro(context->unit, name, context->file, context->offset);
}

guint find_invocation_end(const MacroDefinition *macro, const GArray *tokens, guint begin) {
    if (!macro || !macro->parameters)
        return begin + (macro != NULL);
    guint closing = find_closing_bracket(tokens, begin + 1);
    return token_is(tokens, begin + 1, "(") && closing < tokens->len ? closing + 1 : begin;
}

/* Returns the range of token indices of the argument for `parameter`. */
static Span find_argument(const MacroDefinition *macro, const GArray *tokens, guint invocation,
                          guint parameter) {
    guint closing = find_closing_bracket(tokens, invocation + 1), begin = invocation + 2;
    for (guint i = 0; i < parameter; i++)
        begin = MIN(find_top_level_token(tokens, begin, closing, ",") + 1, closing);
    bool takes_rest = macro->is_variadic && parameter + 1 == macro->parameters->len;
    return (Span){begin, takes_rest ? closing : find_top_level_token(tokens, begin, closing, ",")};
}

static SourceToken stringify_tokens(const GArray *tokens, Span range) {
    const char *line = join_tokens(tokens, range.begin, range.end);
    return (SourceToken){LEXEME_STRING,
                         text("\"%s\"", replace(replace(line, "\\", "\\\\"), "\"", "\\\""))};
}

GArray *substitute_arguments(const MacroDefinition *macro, const GArray *tokens, guint begin) {
    GArray *result = create_token_array();
    const GArray *body = macro->body;
    for (guint i = 0, previous = 0; i < body->len; i++) {
        bool pastes = token_is(body, i, "##"), quotes = macro->parameters && token_is(body, i, "#");
        bool follows_space = get_token(body, i)->follows_space;
        guint parameter, first = result->len;
        i += (pastes || quotes) && i + 1 < body->len;
        if (macro->parameters &&
            g_ptr_array_find(macro->parameters, get_token(body, i)->text, &parameter)) {
            Span argument = find_argument(macro, tokens, begin, parameter);
            if (quotes)
                g_array_append_vals(result, (SourceToken[]){stringify_tokens(tokens, argument)}, 1);
            else
                append_tokens(result, tokens, argument.begin, argument.end);
        } else {
            append_tokens(result, body, i, i + 1);
        }
        if (first < result->len)
            g_array_index(result, SourceToken, first).follows_space = follows_space || !first;
        if (pastes && previous < first && first < result->len &&
            !token_is(result, first - 1, ",")) {
            SourceToken *left = &g_array_index(result, SourceToken, first - 1);
            left->text = text("%s%s", left->text, get_token(result, first)->text);
            g_array_remove_index(result, first);
        }
        previous = pastes ? previous : first;
    }
    return result;
}

static bool reaches_pragma(const MacroContext *context, const char *name, GPtrArray *visited) {
    const MacroDefinition *macro = find_context_macro(context, name);
    if (!macro || has_item(visited, macro))
        return equal(name, "_Pragma");
    add(visited, macro);
    for (guint i = 0; i < macro->body->len; i++)
        if (reaches_pragma(context, get_token(macro->body, i)->text, visited))
            return true;
    return false;
}

bool expands_to_pragma(const MacroContext *context, const char *name) {
    if (!list_macro_definitions(context->unit, name))
        return equal(name, "_Pragma");
    g_autoptr(GPtrArray) visited = g_ptr_array_new();
    return reaches_pragma(context, name, visited);
}

/* `active` holds the macros that are being expanded, which do not expand again. */
static void append_expansion(const MacroContext *context, const GArray *tokens, Span range,
                             ExpansionMode mode, GPtrArray *active, GArray *result) {
    for (guint i = range.begin, next; i < range.end && result->len < MAX_EXPANDED_TOKENS;
         i = next) {
        const char *name = get_token(tokens, i)->text;
        const MacroDefinition *macro = find_context_macro(context, name);
        next = find_invocation_end(macro, tokens, i);
        if (next > i && !has_item(active, macro) &&
            (mode != EXPAND_PRAGMAS || expands_to_pragma(context, name))) {
            g_autoptr(GArray) body = substitute_arguments(macro, tokens, i);
            add_unique(context->expanded_names, name);
            add(active, macro);
            append_expansion(context, body, (Span){0, body->len}, mode, active, result);
            active->len--;
        } else if (mode == EXPAND_PRAGMAS && equal(name, "_Pragma")) {
            next = MIN(find_closing_bracket(tokens, i + 1) + 1, range.end);
            append_expansion(context, tokens, (Span){i, next}, EXPAND_ALL, active, result);
        } else {
            next = mode == EXPAND_TOP_LEVEL ? MIN(find_closing_bracket(tokens, i) + 1, range.end)
                                            : i + 1;
            append_tokens(result, tokens, i, next);
        }
    }
}

GArray *expand_macros(const MacroContext *context, const GArray *tokens, guint begin, guint end,
                      ExpansionMode mode) {
    GArray *result = create_token_array();
    g_autoptr(GPtrArray) active = g_ptr_array_new();
    append_expansion(context, tokens, (Span){begin, end}, mode, active, result);
    return result;
}
