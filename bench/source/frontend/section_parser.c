#include "source/frontend/section_parser.h"
#include "source/frontend/lexer.h"
#include "source/frontend/preprocessor.h"

typedef struct {
    const Node *function;
    guint offset;
    const GArray *tokens;
    guint index;
} SectionParser;

static const Symbol *find_local_variable(const Node *scope, guint offset, const char *name) {
    const Symbol *found = NULL;
    EACH (const Node, child, scope->children) {
        if (child->span.begin > offset)
            break;
        const Symbol *inner = child->kind == NODE_VARIABLE && child->symbol->name == name
                                  ? child->symbol
                              : child->kind == NODE_DECLARATION || offset < child->span.end
                                  ? find_local_variable(child, offset, name)
                                  : NULL;
        found = inner ? inner : found;
    }
    return found;
}

/* For each name, the one symbol from outside functions that the unit's functions use by that name;
 * or null if they use several. */
static GHashTable *get_outer_symbols(const TranslationUnit *unit) {
    static GHashTable *cache;
    cache = cache ? cache : g_hash_table_new(NULL, NULL);
    if (g_hash_table_contains(cache, unit))
        return g_hash_table_lookup(cache, unit);
    GHashTable *symbols = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) declared = g_hash_table_new(NULL, NULL);
    EACH (const Node, function, unit->functions)
        EACH_NODE (node, function) {
            const Symbol *symbol = node->symbol;
            if (node->kind == NODE_VARIABLE)
                g_hash_table_add(declared, (void *)symbol);
            if (node->kind != NODE_NAME || !symbol || symbol->kind == SYMBOL_FUNCTION ||
                g_hash_table_contains(declared, symbol))
                continue;
            bool is_unique = !g_hash_table_contains(symbols, symbol->name) ||
                             g_hash_table_lookup(symbols, symbol->name) == symbol;
            g_hash_table_insert(symbols, (void *)symbol->name, is_unique ? (void *)symbol : NULL);
        }
    g_hash_table_insert(cache, (void *)unit, symbols);
    return symbols;
}

const Symbol *resolve_name(const Node *function, guint offset, const char *name) {
    const SourceFile *file = function->file;
    const Symbol *symbol = find_local_variable(function, offset, name);
    if (symbol)
        return symbol;
    symbol = g_hash_table_lookup(get_outer_symbols(file->unit), name);
    if (symbol && symbol->kind == SYMBOL_FIELD)
        return function->symbol->flags & SYMBOL_IS_METHOD ? symbol : NULL;
    bool is_declared_later = symbol && symbol->file && symbol->file->unit == file->unit &&
                             compare_positions(symbol->file, symbol->span.begin, file, offset) > 0;
    return is_declared_later ? NULL : symbol;
}

static bool has_constant_body(const Node *function, guint offset, const char *name, int depth) {
    enum { MAX_DEPTH = 8 };
    const MacroDefinition *macro = find_macro(function->file->unit, name, function->file, offset);
    if (!macro || macro->parameters || !macro->body->len || depth > MAX_DEPTH)
        return false;
    for (guint i = 0; i < macro->body->len; i++) {
        const SourceToken *token = get_token(macro->body, i);
        if (token->kind == LEXEME_IDENTIFIER &&
            !has_constant_body(function, offset, token->text, depth + 1))
            return false;
    }
    /* Without parentheses, the body would not be one operand. */
    return depth || find_closing_bracket(macro->body, 0) + 1 == macro->body->len;
}

bool is_constant_macro(const Node *function, guint offset, const char *name) {
    return has_constant_body(function, offset, name, 0);
}

static bool accept_token(SectionParser *parser, const char *spelling) {
    bool matches = token_is(parser->tokens, parser->index, spelling);
    parser->index += matches;
    return matches;
}

static const HostValue *parse_path(SectionParser *parser) {
    const char *name = get_token(parser->tokens, parser->index++)->text;
    if (find_macro(parser->function->file->unit, name, parser->function->file, parser->offset))
        return is_constant_macro(parser->function, parser->offset, name)
                   ? intern_value((HostValue){VALUE_CONSTANT, .name = name})
                   : NULL;
    if (equal(name, "this") && accept_token(parser, "->"))
        name = get_token(parser->tokens, parser->index++)->text;
    const HostValue *value =
        create_variable_value(resolve_name(parser->function, parser->offset, name));
    for (bool is_arrow; (is_arrow = accept_token(parser, "->")) || accept_token(parser, ".");) {
        name = get_token(parser->tokens, parser->index++)->text;
        if (equal(name, "size") && accept_token(parser, "("))
            name = "size()", value = accept_token(parser, ")") ? value : NULL;
        value = create_member_value(value, name, is_arrow);
    }
    return value;
}

static const HostValue *parse_binary(SectionParser *parser, int min_precedence);

static const HostValue *parse_operand(SectionParser *parser) {
    const SourceToken *token = get_token(parser->tokens, parser->index);
    if (token->kind == LEXEME_NUMBER) {
        char *end;
        gint64 integer = g_ascii_strtoll(token->text, &end, 0);
        parser->index++;
        return *end || integer > G_MAXINT ? NULL : create_integer_value(integer);
    }
    if (!token_is(parser->tokens, parser->index, "("))
        return token->kind == LEXEME_IDENTIFIER ? parse_path(parser) : NULL;
    guint closing = find_closing_bracket(parser->tokens, parser->index++);
    const char *first = get_token(parser->tokens, parser->index)->text;
    if (g_strv_contains(LIST("int", "long", "unsigned", "size_t", "int64_t", "uint64_t"), first)) {
        const char *type = join_tokens(parser->tokens, parser->index, closing);
        parser->index = closing + 1;
        return intern_value((HostValue){VALUE_CAST, parse_operand(parser), .name = type});
    }
    const HostValue *value = parse_binary(parser, 1);
    return accept_token(parser, ")") ? value : NULL;
}

static const HostValue *parse_binary(SectionParser *parser, int min_precedence) {
    static const int precedences[] = {
        [OPERATOR_ADD] = 2,        [OPERATOR_SUBTRACT] = 2,  [OPERATOR_MULTIPLY] = 3,
        [OPERATOR_DIVIDE] = 3,     [OPERATOR_REMAINDER] = 3, [OPERATOR_SHIFT_LEFT] = 1,
        [OPERATOR_SHIFT_RIGHT] = 1};
    const HostValue *left = parse_operand(parser);
    for (Operator operation = OPERATOR_ADD; left && operation <= OPERATOR_SHIFT_RIGHT; operation++)
        if (precedences[operation] >= min_precedence &&
            accept_token(parser, get_operator_spelling(operation))) {
            left = create_operation_value(operation, left,
                                          parse_binary(parser, precedences[operation] + 1));
            operation = OPERATOR_NONE;
        }
    return left;
}

Section parse_section(const Node *function, const Directive *directive, const ListItem *item) {
    g_autoptr(GArray) tokens = tokenize(item->text);
    SectionParser parser = {function, directive->span.begin, tokens};
    Section section = {parse_path(&parser)};
    if (accept_token(&parser, "[")) {
        section.lower = token_is(tokens, parser.index, ":") ? create_integer_value(0)
                                                            : parse_binary(&parser, 1);
        section.length = accept_token(&parser, ":") ? parse_binary(&parser, 1) : NULL;
        if (!section.lower || !section.length || !accept_token(&parser, "]"))
            return (Section){0};
    }
    return parser.index == tokens->len ? section : (Section){0};
}
