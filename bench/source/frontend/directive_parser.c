#include "source/frontend/directive_parser.h"
#include "source/frontend/clause_parser.h"
#include "source/frontend/lexer.h"
#include "source/frontend/preprocessor.h"

/* Adds the clauses of one definition of a macro. Returns whether all apply to `target` alone. */
static bool parse_macro_clauses(const MacroContext *context, const GArray *tokens, int leaves,
                                const ClauseMacro *macro, GPtrArray *clauses) {
    bool is_portable = true;
    for (guint i = 0; i < tokens->len; i = find_clause_end(tokens, i)) {
        i += token_is(tokens, i, ",");
        if (i == tokens->len)
            break;
        Clause *clause = parse_clause(context, tokens, i, leaves);
        clause->macro = macro;
        add(clauses, clause);
        is_portable &= clause->leaves == LEAF_TARGET &&
                       !(clause->kind & (CLAUSES_TUNING | CLAUSES_PRIVATIZING)) &&
                       (clause->kind != CLAUSE_IF || clause->has_modifier);
    }
    return is_portable;
}

/* Parses each definition of the macro at `begin`. Returns the index after its invocation. */
static guint parse_clause_macro(const MacroContext *context, const GArray *tokens, guint begin,
                                Directive *directive) {
    const char *name = get_token(tokens, begin)->text;
    const MacroDefinition *active = find_context_macro(context, name);
    guint end = find_invocation_end(active, tokens, begin);
    ClauseMacro *macro = NEW(ClauseMacro, name, join_tokens(tokens, begin, end), g_ptr_array_new(),
                             active->file != NULL);
    if (!directive->macro_name)
        macro->span =
            (Span){get_token(tokens, begin)->span.begin, get_token(tokens, end - 1)->span.end};
    g_autoptr(GPtrArray) nested_names = g_ptr_array_new();
    MacroContext nested = {context->unit, context->file, context->offset, nested_names};
    EACH (const MacroDefinition, definition, list_macro_definitions(context->unit, name)) {
        if (!definition->body || find_invocation_end(definition, tokens, begin) != end) {
            macro->is_portable &= !definition->body;
            continue;
        }
        g_autoptr(GArray) body = substitute_arguments(definition, tokens, begin);
        g_autoptr(GArray) clauses = expand_macros(&nested, body, 0, body->len, EXPAND_TOP_LEVEL);
        macro->is_portable &=
            parse_macro_clauses(&nested, clauses, directive->leaves, macro,
                                definition == active ? directive->clauses : macro->alternatives);
    }
    EACH (const char, nested_name, nested_names)
        add_unique(context->expanded_names, nested_name);
    if (!macro->is_portable)
        add_unique(context->expanded_names, name);
    add(directive->macros, macro);
    return end;
}

/* Returns the directive's kind, and stores the index of its first leaf or clause. */
static DirectiveKind parse_directive_name(const GArray *tokens, guint *index) {
    const char *first = get_token(tokens, 0)->text, *second = get_token(tokens, 1)->text;
    *index = 2 + token_is(tokens, 2, "data") + token_is(tokens, 2, "target");
    if (equal(first, "target") && g_strv_contains(LIST("data", "enter", "exit", "update"), second))
        return DIRECTIVE_DATA;
    if (equal(first, "end") && token_is(tokens, 2, "target"))
        return DIRECTIVE_END_DECLARE_TARGET;
    if ((equal(first, "declare") && equal(second, "target")) ||
        (equal(first, "begin") && token_is(tokens, 2, "target"))) {
        *index -= token_is(tokens, 2, "("); /* the list reads as a clause named `target` */
        return DIRECTIVE_DECLARE_TARGET;
    }
    *index = !find_leaf(first);
    return find_leaf(first)         ? DIRECTIVE_CONSTRUCT
           : equal(first, "unroll") ? DIRECTIVE_HINT
                                    : DIRECTIVE_OTHER;
}

/* Expands the macros that make the directive's name, as in `#pragma omp CONSTRUCT`. */
static void expand_leaf_macros(const MacroContext *context, GArray *tokens, Directive *directive) {
    enum { MAX_EXPANSIONS = 16 };
    for (guint i = 0, count = 0; i < tokens->len && count < MAX_EXPANSIONS;) {
        const char *name = get_token(tokens, i)->text;
        const MacroDefinition *macro = find_context_macro(context, name);
        guint end = find_invocation_end(macro, tokens, i);
        if (end == i) {
            i = find_leaf(name) ? i + 1 : tokens->len;
            continue;
        }
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        MacroContext trial = {context->unit, context->file, context->offset, names};
        g_autoptr(GArray) expansion = expand_macros(&trial, tokens, i, end, EXPAND_TOP_LEVEL);
        bool precedes_leaf = !expansion->len && find_leaf(get_token(tokens, end)->text);
        if (i && !precedes_leaf && !find_leaf(get_token(expansion, 0)->text))
            return;
        g_autoptr(GArray) body = substitute_arguments(macro, tokens, i);
        g_array_insert_vals(g_array_remove_range(tokens, i, end - i), i, body->data, body->len);
        add_unique(context->expanded_names, name);
        directive->macro_name = directive->macro_name ? directive->macro_name : name;
        count++;
    }
}

/* `tokens` follow `omp`. */
static void parse_openmp(const MacroContext *context, GArray *tokens, Directive *directive) {
    guint i;
    expand_leaf_macros(context, tokens, directive);
    directive->text = join_tokens(tokens, 0, tokens->len);
    directive->identifiers = list_identifiers(context, tokens);
    directive->kind = parse_directive_name(tokens, &i);
    directive->opens_data_region =
        directive->kind == DIRECTIVE_DATA && token_is(tokens, 1, "enter");
    directive->is_standalone = directive->kind == DIRECTIVE_DATA && !token_is(tokens, 1, "data");
    for (; directive->kind == DIRECTIVE_CONSTRUCT && find_leaf(get_token(tokens, i)->text); i++) {
        directive->leaves |= find_leaf(get_token(tokens, i)->text);
        directive->leaf_span =
            (Span){get_token(tokens, 0)->span.begin, get_token(tokens, i)->span.end};
    }
    while (i < tokens->len) {
        if (token_is(tokens, i, ",")) {
            i++;
        } else if (find_invocation_end(find_context_macro(context, get_token(tokens, i)->text),
                                       tokens, i) > i) {
            i = parse_clause_macro(context, tokens, i, directive);
        } else {
            Clause *clause = parse_clause(context, tokens, i, directive->leaves);
            guint begin = get_token(tokens, i)->span.begin;
            i = find_clause_end(tokens, i);
            if (!directive->macro_name)
                clause->span = (Span){begin, get_token(tokens, i - 1)->span.end};
            add(directive->clauses, clause);
        }
    }
}

/* The tokens from `begin` to `end` follow `pragma`. */
static Directive *parse_pragma(const MacroContext *context, const GArray *tokens, guint begin,
                               guint end, const char *macro_name) {
    Directive *directive = create_directive(0, NULL);
    directive->origin = directive, directive->file = context->file;
    directive->macro_name = macro_name, directive->expanded_macros = context->expanded_names;
    g_autoptr(GArray) words = create_token_array();
    append_tokens(words, tokens, begin + 1, end);
    if (token_is(tokens, begin, "omp")) {
        parse_openmp(context, words, directive);
        return directive;
    }
    const char *const *hints = LIST("unroll", "nounroll", "ivdep", "loop", "vector", "novector");
    bool has_prefix = token_is(tokens, begin, "GCC") || token_is(tokens, begin, "clang");
    directive->kind = g_strv_contains(hints, get_token(tokens, begin + has_prefix)->text)
                          ? DIRECTIVE_HINT
                          : DIRECTIVE_OTHER;
    directive->text = join_tokens(tokens, begin, end), directive->is_foreign = true;
    return directive;
}

/* Adds the pragmas of the macro invocation at `begin`, and returns the index after it. */
static guint read_pragma_macro(const MacroContext *context, SourceFile *file, guint begin) {
    const GArray *tokens = file->tokens;
    const char *name = get_token(tokens, begin)->text;
    guint end = equal(name, "_Pragma")
                    ? find_clause_end(tokens, begin)
                    : find_invocation_end(find_context_macro(context, name), tokens, begin);
    if (end == begin)
        return begin + 1;
    g_autoptr(GArray) expansion = expand_macros(context, tokens, begin, end, EXPAND_PRAGMAS);
    for (guint i = 0; i < expansion->len; i++) {
        const SourceToken *operand = get_token(expansion, i + 2);
        if (!token_is(expansion, i, "_Pragma"))
            continue;
        const char *quoted =
            operand->kind == LEXEME_STRING && operand->text[1] ? operand->text : "\"unknown\"";
        g_autoptr(GArray) words =
            tokenize(keep(g_strcompress(text("%.*s", (int)strlen(quoted) - 2, quoted + 1))));
        Directive *directive = parse_pragma(context, words, 0, words->len, name);
        directive->span = (Span){context->offset, get_token(tokens, end - 1)->span.end};
        directive->is_embedded =
            expansion->len != 4 || file_find_enclosing_expansion(file, context->offset).end;
        add(file->directives, directive);
    }
    return end;
}

void read_directives(const TranslationUnit *unit, SourceFile *file) {
    const GArray *tokens = file->tokens;
    for (guint i = 0, next; i < tokens->len; i = next) {
        const SourceToken *token = get_token(tokens, i);
        MacroContext context = {unit, file, token->span.begin};
        bool is_line = starts_preprocessor_line(tokens, i);
        next = is_line ? find_line_end(tokens, i) : i + 1;
        if (!(is_line ? token_is(tokens, i + 1, "pragma")
                      : expands_to_pragma(&context, token->text)) ||
            file_is_skipped(file, token->span.begin))
            continue;
        context.expanded_names = g_ptr_array_new();
        if (!is_line) {
            next = read_pragma_macro(&context, file, i);
            continue;
        }
        Directive *directive = parse_pragma(&context, tokens, i + 2, next, NULL);
        directive->span = (Span){token->span.begin, get_token(tokens, next - 1)->span.end};
        add(file->directives, directive);
    }
}

const Directive *parse_directive_text(const char *words) {
    g_autoptr(GHashTable) macros = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) tokens = tokenize(text("omp %s", words));
    MacroContext context = {&(TranslationUnit){.macros = macros},
                            .expanded_names = g_ptr_array_new()};
    return parse_pragma(&context, tokens, 0, tokens->len, "_Pragma");
}

static void resolve_items(const GPtrArray *clauses, GHashTable *symbols) {
    EACH (const Clause, clause, clauses)
        EACH (ListItem, item, clause->items)
            item->symbol = g_hash_table_lookup(symbols, item->name);
}

/* A name that the statement uses without declaring it means the same at the directive. */
void resolve_directive(Directive *directive, const Node *statement) {
    g_autoptr(GHashTable) symbols = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) declared = g_hash_table_new(NULL, NULL);
    EACH_NODE (node, statement) {
        const Symbol *variable = get_variable(node);
        if (node->kind == NODE_VARIABLE)
            g_hash_table_add(declared, (void *)node->symbol);
        if (!variable || g_hash_table_contains(declared, variable))
            continue;
        /* A local variable hides a global or a member that the statement names with a qualifier. */
        const Symbol *known = g_hash_table_lookup(symbols, variable->name);
        if (!known || known->kind == SYMBOL_FIELD || known->flags & SYMBOL_IS_STATIC)
            g_hash_table_insert(symbols, (void *)variable->name, (void *)variable);
    }
    directive->statement = statement;
    resolve_items(directive->clauses, symbols);
    EACH (const ClauseMacro, macro, directive->macros)
        resolve_items(macro->alternatives, symbols);
}
