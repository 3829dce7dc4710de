#include "source/frontend/variance.h"
#include "source/frontend/lexer.h"
#include "source/frontend/preprocessor.h"

typedef struct {
    const Target *target;
    const TranslationUnit *unit;
    GHashTable *visited;
    bool exempts_constants, visits_nested_macros;
    Preconditions result;
} Pinning;

/* Ordered from the most harmless. */
typedef enum { BODY_EMPTY, BODY_TYPE, BODY_INTEGER, BODY_REAL, BODY_CODE } BodyKind;

/* The host and device passes of one build can disagree on any predefined macro, except those that
 * name the language, the compiler or the operating system. */
static bool is_architecture_macro(const char *name) {
    const char *const *stable_prefixes =
        LIST("__STDC", "__cplusplus", "__cpp_", "__has_include", "__GNU", "__clang", "__llvm",
             "__INTEL", "__ICC", "__NVCOMPILER", "__PGI", "__ibmxl", "__IBM", "__xl", "__NVCC__",
             "__CUDACC", "__HIPCC__", "__linux", "__unix", "__APPLE__", "__MACH__", "__CYGWIN__",
             "__MINGW", "__FreeBSD__");
    for (; *stable_prefixes; stable_prefixes++)
        if (g_str_has_prefix(name, *stable_prefixes))
            return false;
    return g_str_has_prefix(name, "__");
}

static bool is_inside(const Conditional *conditional, const SourceFile *file, guint offset) {
    return file->unit == conditional->file->unit &&
           compare_positions(conditional->file, conditional->span.begin, file, offset) <= 0 &&
           compare_positions(file, offset, conditional->file, conditional->span.end) < 0;
}

/* Calls `visit` for each conditional around a position, in its file and in the includers. */
static void visit_enclosing(Pinning *pinning, const SourceFile *file, guint offset,
                            void (*visit)(Pinning *, const Conditional *)) {
    for (; file; offset = file->include_offset, file = file->includer)
        EACH (const Conditional, conditional, file->conditionals)
            if (!file->is_harness && find_branch(conditional, offset) >= 0)
                visit(pinning, conditional);
}

static void refuse_architecture_test(Pinning *pinning, const Conditional *conditional) {
    EACH (const char, name, conditional->names)
        if (is_architecture_macro(name))
            require_all(
                &pinning->result,
                refuse_because(
                    REFUSAL_BUILD,
                    "its code depends on %s, which the host and the device may define differently",
                    name));
}

static void refuse_free_macro(Pinning *pinning, const char *name) {
    require_all(&pinning->result,
                refuse_because(
                    REFUSAL_BUILD,
                    "another build can define the macro %s differently, and no #if can detect that",
                    name));
}

/* The patch evaluates the condition again at the target, where `name` must mean the same. */
static void check_condition_name(Pinning *pinning, const Conditional *conditional, const char *name,
                                 GHashTable *visited) {
    const Target *target = pinning->target;
    const GPtrArray *definitions = list_macro_definitions(conditional->file->unit, name);
    if (!definitions || !g_hash_table_add(visited, (void *)name))
        return;
    EACH (const MacroDefinition, macro, definitions) {
        if (macro->file && (conditional->file->unit != target->file->unit ||
                            (compare_positions(macro->file, macro->offset, conditional->file,
                                               conditional->span.begin) < 0) !=
                                (compare_positions(macro->file, macro->offset, target->file,
                                                   target->span.begin) < 0)))
            refuse_free_macro(pinning, name);
        visit_enclosing(pinning, macro->file, macro->offset, refuse_architecture_test);
        for (guint i = 0; macro->body && i < macro->body->len; i++)
            check_condition_name(pinning, conditional, get_token(macro->body, i)->text, visited);
    }
}

static void pin_conditional(Pinning *pinning, const Conditional *conditional) {
    const Target *target = pinning->target;
    bool encloses_target = is_inside(conditional, target->file, target->span.begin) &&
                           is_inside(conditional, target->file, target->span.end - 1);
    /* A condition without names, such as #if 0, is the same in every build. */
    if (encloses_target || !conditional->names->len ||
        !g_hash_table_add(pinning->visited, (void *)conditional))
        return;
    refuse_architecture_test(pinning, conditional);
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    EACH (const char, name, conditional->names)
        check_condition_name(pinning, conditional, name, visited);
    require_pin(&pinning->result, conditional);
}

static BodyKind classify_macro(const TranslationUnit *unit, const char *name, int depth);

static BodyKind classify_token(const TranslationUnit *unit, const SourceToken *token, int depth) {
    const char *const *type_words =
        LIST("char", "short", "int", "long", "float", "double", "signed", "unsigned", "const",
             "restrict", "__restrict", "__restrict__", "inline", "static", "extern", "constexpr");
    if (token->kind == LEXEME_NUMBER)
        return strpbrk(token->text, g_ascii_tolower(token->text[1]) == 'x' ? "." : ".eE")
                   ? BODY_REAL
                   : BODY_INTEGER;
    if (token->kind == LEXEME_PUNCTUATOR)
        return g_strv_contains(LIST("(", ")", "+", "-", "*", "/", "%", "<<", ">>"), token->text)
                   ? BODY_INTEGER
                   : BODY_CODE;
    if (list_macro_definitions(unit, token->text))
        return classify_macro(unit, token->text, depth + 1);
    return g_strv_contains(type_words, token->text) || g_str_has_suffix(token->text, "_t")
               ? BODY_TYPE
           : equal(token->text, "sizeof") ? BODY_INTEGER
                                          : BODY_CODE;
}

/* Returns the least harmless kind among the macro's definitions. */
static BodyKind classify_macro(const TranslationUnit *unit, const char *name, int depth) {
    enum { MAX_DEPTH = 6 };
    BodyKind kind = depth > MAX_DEPTH ? BODY_CODE : BODY_EMPTY;
    EACH (const MacroDefinition, macro, list_macro_definitions(unit, name))
        for (guint i = 0; macro->body && i < macro->body->len && kind < BODY_CODE; i++) {
            BodyKind token_kind = macro->parameters
                                      ? BODY_CODE
                                      : classify_token(unit, get_token(macro->body, i), depth);
            kind = MAX(kind, token_kind);
        }
    return kind;
}

/* Returns whether the IR holds the macro by name, or nothing that is decided depends on it. An
 * integer expression is one named constant only where it is not nested in another macro. */
static bool is_exempt(const TranslationUnit *unit, const char *name, bool is_nested) {
    BodyKind kind = classify_macro(unit, name, 0);
    bool is_named_constant = kind == BODY_INTEGER;
    EACH (const MacroDefinition, macro, list_macro_definitions(unit, name)) {
        const GArray *body = macro->body;
        if (macro->is_active && body && !is_literal_macro(macro))
            is_named_constant &=
                !is_nested && body->len &&
                find_closing_bracket(body, token_is(body, 0, "-")) + 1 == body->len;
    }
    return is_named_constant || kind == BODY_TYPE || kind == BODY_REAL;
}

/* With NDEBUG, the IR lacks the code in each assertion. */
static void pin_disabled_assertions(Pinning *pinning) {
    static Conditional disabled;
    if (!disabled.conditions)
        add(disabled.conditions = g_ptr_array_new(), "defined(NDEBUG)");
    const Target *target = pinning->target;
    if (find_macro(target->file->unit, text("NDEBUG"), target->file, target->span.begin))
        require_pin(&pinning->result, &disabled);
}

/* Even a constant must have one value on the host and on the device. */
static void check_architecture(Pinning *pinning, const char *name, GHashTable *visited) {
    const GPtrArray *definitions = list_macro_definitions(pinning->unit, name);
    if (definitions && g_hash_table_add(visited, (void *)name))
        EACH (const MacroDefinition, macro, definitions) {
            visit_enclosing(pinning, macro->file, macro->offset, refuse_architecture_test);
            for (guint i = 0; macro->body && i < macro->body->len; i++)
                check_architecture(pinning, get_token(macro->body, i)->text, visited);
        }
}

static void visit_name(Pinning *pinning, const char *name, bool is_nested) {
    const Target *target = pinning->target;
    const GPtrArray *definitions = list_macro_definitions(pinning->unit, name);
    if (equal(name, "assert"))
        pin_disabled_assertions(pinning);
    if (definitions && pinning->exempts_constants && is_exempt(pinning->unit, name, is_nested)) {
        g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
        if (classify_macro(pinning->unit, name, 0) != BODY_TYPE)
            check_architecture(pinning, name, visited);
        return;
    }
    if (!definitions || !g_hash_table_add(pinning->visited, (void *)name))
        return;
    /* By convention these have one meaning, and are defined only where a library has not. */
    bool is_conventional = g_strv_contains(LIST("MIN", "MAX", "ABS", "min", "max"), name);
    EACH (const MacroDefinition, macro, definitions) {
        if (macro->file && macro->file->is_harness)
            continue;
        /* Another source file can include the target's header after another definition. */
        bool is_external = !macro->file || (!macro->file->includer && target->file->includer &&
                                            macro->file->unit == target->file->unit);
        if (is_external && !is_conventional)
            refuse_free_macro(pinning, name);
        if (!is_conventional)
            visit_enclosing(pinning, macro->file, macro->offset, pin_conditional);
        for (guint i = 0; pinning->visits_nested_macros && macro->is_active && macro->body &&
                          i < macro->body->len;
             i++)
            if (!has_item(macro->parameters, get_token(macro->body, i)->text))
                visit_name(pinning, get_token(macro->body, i)->text, true);
    }
}

Preconditions pin_conditionals(const Target *target, const SourceFile *file, Span span) {
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    Pinning pinning = {target, file->unit, visited};
    EACH (const Conditional, conditional, file->conditionals)
        if (spans_overlap(conditional->span, span) && !file->is_harness)
            pin_conditional(&pinning, conditional);
    if (file != target->file)
        visit_enclosing(&pinning, file->includer, file->include_offset, pin_conditional);
    return pinning.result;
}

Preconditions pin_macro(const Target *target, const char *name) {
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    Pinning pinning = {target, target->file->unit, visited};
    visit_name(&pinning, name, true);
    return pinning.result;
}

Preconditions pin_text(const Target *target, const SourceFile *file, Span span) {
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    Pinning pinning = {target, file->unit, visited,
                       true,   true,       pin_conditionals(target, file, span)};
    for (guint i = file_find_token(file, span.begin), end = file_find_token(file, span.end);
         i < end;) {
        const SourceToken *token = get_token(file->tokens, i);
        bool is_line = starts_preprocessor_line(file->tokens, i);
        if (!is_line && token->kind == LEXEME_IDENTIFIER &&
            !file_is_skipped(file, token->span.begin))
            visit_name(&pinning, token->text,
                       file_find_enclosing_expansion(file, token->span.begin).end);
        i = is_line ? find_line_end(file->tokens, i) : i + 1;
    }
    return pinning.result;
}

Preconditions pin_code(const Target *target, const Node *root, Span span) {
    Preconditions result = pin_text(target, root->file, span);
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    EACH_NODE (node, root) {
        const Symbol *symbol =
            node->kind == NODE_NAME && span_contains(span, node->span) ? node->symbol : NULL;
        if (symbol && symbol->file && symbol->kind != SYMBOL_FUNCTION &&
            g_hash_table_add(visited, (void *)symbol))
            require_all(&result, (symbol->flags & SYMBOL_HAS_VALUE ? pin_text : pin_conditionals)(
                                     target, symbol->file, symbol->span));
    }
    return result;
}

static bool reaches_name(const TranslationUnit *unit, const char *name, NamePredicate *is_sought,
                         GHashTable *visited) {
    const GPtrArray *definitions = list_macro_definitions(unit, name);
    if (definitions && g_hash_table_add(visited, (void *)name))
        EACH (const MacroDefinition, macro, definitions)
            for (guint i = 0;
                 macro->body && !(macro->file && macro->file->is_harness) && i < macro->body->len;
                 i++)
                if (reaches_name(unit, get_token(macro->body, i)->text, is_sought, visited))
                    return true;
    return is_sought(name);
}

Preconditions pin_hidden_names(const Target *target, const SourceFile *file, Span span,
                               NamePredicate *is_sought) {
    Preconditions result = {0};
    for (guint i = file_find_token(file, span.begin), end = file_find_token(file, span.end);
         i < end; i++) {
        const SourceToken *token = get_token(file->tokens, i);
        g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
        if (token->kind == LEXEME_IDENTIFIER &&
            reaches_name(file->unit, token->text, is_sought, visited))
            require_all(&result, pin_text(target, file, token->span));
    }
    return result;
}

bool is_variant_macro(const Target *target, const char *name) {
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    Pinning pinning = {target, target->file->unit, visited, .visits_nested_macros = true};
    visit_name(&pinning, name, true);
    return pinning.result.refusal || pinning.result.pins;
}
