#include "source/frontend/type_names.h"
#include "source/frontend/preprocessor.h"
#include "source/frontend/variance.h"

/* A variable's declaration, as far as its own tokens show it. */
typedef struct {
    const char *specifier; /* without qualifiers; null if the tokens are not understood */
    int pointer_count, dimension_count;
    bool points_to_const;
} Declarator;

static bool is_qualifier(const Target *target, const char *word) {
    const char *const *qualifiers = LIST("const", "constexpr", "register", "static", "extern",
                                         "restrict", "__restrict", "__restrict__");
    const MacroDefinition *macro =
        find_macro(target->file->unit, word, target->file, target->span.begin);
    return g_strv_contains(qualifiers, word) ||
           (macro &&
            (!macro->body->len || (macro->body->len == 1 &&
                                   g_strv_contains(qualifiers, get_token(macro->body, 0)->text))));
}

static bool is_conditionally_declared(const Target *target, const Symbol *variable) {
    Preconditions variance = pin_conditionals(target, variable->file, variable->span);
    return variance.pins || variance.refusal;
}

/* Returns the index of the first token of the declaration that contains `variable`. */
static guint find_declaration_start(const Target *target, const Symbol *variable) {
    guint begin = variable->span.begin;
    EACH_NODE (node, target->function)
        if (node->kind == NODE_DECLARATION && node->file == variable->file)
            EACH (const Node, declarator, node->children)
                begin = declarator->symbol == variable ? node->span.begin : begin;
    return file_find_token(variable->file, begin);
}

static Declarator parse_declarator(const Target *target, const Symbol *variable) {
    const SourceFile *file = variable->file;
    Declarator declarator = {0};
    if (!file || file->unit != target->file->unit ||
        file_find_enclosing_expansion(file, variable->name_offset).end)
        return declarator;
    const GArray *tokens = file->tokens;
    guint i = find_declaration_start(target, variable),
          name = file_find_token(file, variable->name_offset);
    if (!token_is(tokens, name, variable->name) || is_conditionally_declared(target, variable))
        return declarator;
    guint comma = find_top_level_token(tokens, i, name, ",");
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (; i < comma && get_token(tokens, i)->kind == LEXEME_IDENTIFIER; i++) {
        const char *word = get_token(tokens, i)->text, *next = get_token(tokens, i + 1)->text;
        bool names_sibling = comma < name && g_strv_contains(LIST(",", "=", "["), next);
        if (g_strv_contains(LIST("::", "<", "(", "{"), next))
            return declarator;
        declarator.points_to_const |= equal(word, "const");
        if (!names_sibling && !is_qualifier(target, word))
            add(words, word);
    }
    for (; comma < name; comma = find_top_level_token(tokens, i, name, ","))
        i = comma + 1;
    for (; i < name; i++)
        if (token_is(tokens, i, "*"))
            declarator.pointer_count++;
        else if (!is_qualifier(target, get_token(tokens, i)->text))
            return declarator;
    for (i = name + 1; token_is(tokens, i, "["); i = find_closing_bracket(tokens, i) + 1)
        declarator.dimension_count++;
    if (words->len && !contains(words, "auto") && !contains(words, "__auto_type") &&
        !contains(words, "volatile"))
        declarator.specifier = join(words, " ");
    return declarator;
}

/* Returns whether this build's spelling of the variable's type is that of every build. */
static bool has_invariant_spelling(const Target *target, const Symbol *variable) {
    const SourceFile *file = variable->file;
    if (!file || file->unit != target->file->unit || strpbrk(variable->type.spelling, "(<") ||
        is_conditionally_declared(target, variable))
        return false;
    guint end = file_find_token(file, MAX(variable->name_offset, variable->span.begin + 1));
    for (guint i = find_declaration_start(target, variable); i < end; i++)
        if (is_variant_macro(target, get_token(file->tokens, i)->text) ||
            token_is(file->tokens, i, "auto"))
            return false;
    /* A kernel's arrays are declared by the macro STEP, from its list ARRAYS. */
    return !(file->unit->codebase->is_kernel && variable->flags & SYMBOL_IS_PARAMETER &&
             is_variant_macro(target, text("ARRAYS")));
}

static bool is_declared_in_target(const Target *target, const Symbol *variable) {
    return variable->file == target->file && span_contains(target->span, variable->span);
}

const char *spell_array_extents(const Symbol *variable) {
    if (variable->type.category != TYPE_ARRAY)
        return "";
    const GArray *tokens = variable->file->tokens;
    guint first = file_find_token(variable->file, variable->name_offset) + 1, end = first;
    while (token_is(tokens, end, "["))
        end = find_closing_bracket(tokens, end) + 1;
    return join_tokens(tokens, first, end);
}

const char *spell_variable_type(const Target *target, const Symbol *variable) {
    const Node *source = variable->type_source;
    if (source)
        return get_variable(source) ? spell_variable_type(target, source->symbol)
                                    : spell_element_type(target, source);
    Declarator declarator = parse_declarator(target, variable);
    const char *specifier = declarator.specifier;
    if (variable->type.category == TYPE_ARRAY)
        return declarator.dimension_count && !declarator.pointer_count ? specifier : NULL;
    if (specifier && !declarator.dimension_count && declarator.pointer_count < 2)
        return !declarator.pointer_count
                   ? specifier
                   : text("%s%s *", declarator.points_to_const ? "const " : "", specifier);
    if (has_invariant_spelling(target, variable))
        return variable->type.spelling;
    return is_declared_in_target(target, variable) ? NULL : text("__typeof__(%s)", variable->name);
}

const char *spell_element_type(const Target *target, const Node *element) {
    const char *subscripts = "";
    int subscript_count = 0;
    const Node *base = element;
    for (; base->kind == NODE_SUBSCRIPT; base = get_child(base, 0))
        subscripts = text("%s[0]", subscripts), subscript_count++;
    const Symbol *variable = get_variable(base);
    if (!variable || !subscript_count || variable->type_source)
        return NULL;
    Declarator declarator = parse_declarator(target, variable);
    if (declarator.specifier &&
        declarator.pointer_count + declarator.dimension_count == subscript_count)
        return declarator.specifier;
    if (strpbrk(variable->type.spelling, "*[") && has_invariant_spelling(target, variable))
        return element->type.spelling;
    /* Unary plus drops a qualifier, but it also promotes a narrow integer. */
    bool may_be_const = g_str_has_prefix(variable->type.spelling, "const ") ||
                        !strpbrk(variable->type.spelling, "*[");
    return is_declared_in_target(target, variable) ||
                   (may_be_const && element->type.size < (int)sizeof(int))
               ? NULL
               : text("__typeof__(%s%s%s)", may_be_const ? "+" : "", variable->name, subscripts);
}

int get_max_size(const Target *target, const Node *source) {
    const char *spelling = get_variable(source) ? spell_variable_type(target, source->symbol)
                                                : spell_element_type(target, source);
    bool is_fixed =
        target->file->unit->codebase->is_kernel ||
        (spelling && g_strv_contains(LIST("float", "int", "unsigned", "unsigned int", "short",
                                          "unsigned short", "char", "unsigned char"),
                                     spelling));
    return is_fixed ? source->type.size : MAX(source->type.size, (int)sizeof(double));
}
