#include "source/dataflow/support.h"
#include "source/dependence/effects.h"
#include "source/dependence/library.h"
#include "source/frontend/preprocessor.h"
#include "source/frontend/variance.h"

#define REFUSE(...) refuse_because(REFUSAL_UNSUPPORTED, __VA_ARGS__)

static const char *describe_synchronization(const Directive *directive) {
    bool is_harmless = directive->kind == DIRECTIVE_HINT || directive->leaves == LEAF_ATOMIC ||
                       directive->leaves == LEAF_SIMD || directive->is_foreign;
    return is_harmless ? NULL
                       : text("`omp %.*s` at line %d", (int)strcspn(directive->text, " ("),
                              directive->text, get_directive_line(directive));
}

static const char *describe_thread_query(const Node *root) {
    EACH_NODE (node, root)
        if (node->kind == NODE_ASSEMBLY || classify_function(node->symbol) == FUNCTION_THREAD_QUERY)
            return text("%s at line %d", node->symbol ? node->symbol->name : "assembly",
                        get_node_line(node));
    return NULL;
}

/* Returns what makes the results depend on the numbers of teams and threads; or null. */
static const char *describe_thread_dependence(const Target *target) {
    const char *found = describe_thread_query(target->nest);
    EACH (const Directive, directive, target->others)
        found = found ? found : describe_synchronization(directive);
    EACH (const Node, callee, target->effects->callees) {
        const char *inside = describe_thread_query(callee);
        if (callee->file)
            EACH (const Directive, directive, callee->file->directives)
                if (!inside && span_contains(callee->span, directive->span))
                    inside = describe_synchronization(directive);
        if (inside && !found)
            found = text("%s, in %s()", inside, callee->symbol->name);
    }
    return found;
}

static Preconditions check_directive(const Target *target, const Directive *directive) {
    Preconditions result = {0};
    bool is_rewritten = !has_item(target->others, directive);
    if ((is_rewritten || directive->kind == DIRECTIVE_OTHER) &&
        (directive->kind != DIRECTIVE_CONSTRUCT || directive->leaves & LEAF_ATOMIC))
        return REFUSE("it has the pragma `%.40s` at line %d, which offbench does not rewrite",
                      directive->text, get_directive_line(directive));
    if (is_rewritten && directive->is_embedded)
        return REFUSE("the macro %s makes its directive together with other code",
                      directive->macro_name);
    if (directive->is_repeated || !directive->statement)
        return REFUSE("its directive at line %d does not precede exactly one statement",
                      get_directive_line(directive));
    EACH (const Clause, clause, directive->clauses)
        if (is_rewritten &&
            (clause->kind == CLAUSE_UNKNOWN ||
             (clause->has_modifier && clause->kind & (CLAUSE_REDUCTION | CLAUSE_LASTPRIVATE)) ||
             (clause->kind == CLAUSE_COLLAPSE &&
              (clause->count < 1 || clause->count > MAX_LOOP_DEPTH))))
            return REFUSE("its directive has `%s`, which offbench does not rewrite", clause->text);
    EACH (const char, name, directive->expanded_macros)
        if (is_rewritten)
            require_all(&result, pin_macro(target, name));
    return result;
}

/* A copy of the region must compile beside the original, and have all of its text. */
static Preconditions check_text(const Target *target) {
    const SourceFile *file = target->file;
    const GArray *tokens = file->tokens;
    if (file->unit->parse_error)
        return REFUSE("libclang cannot parse its file: %s", file->unit->parse_error);
    for (guint i = file_find_token(file, target->span.begin);
         i < file_find_token(file, target->span.end); i++)
        if (starts_preprocessor_line(tokens, i) &&
            !file_is_skipped(file, get_token(tokens, i)->span.begin) &&
            g_strv_contains(LIST("include", "define", "undef"), get_token(tokens, i + 1)->text))
            return REFUSE("it has an #%s at line %d", get_token(tokens, i + 1)->text,
                          file_get_line(file, get_token(tokens, i)->span.begin));
    if (!target->statement->is_exact || !target->nest->is_exact ||
        file_find_enclosing_expansion(file, target->span.begin).end)
        return REFUSE("a macro or an #include makes its statement together with other code");
    EACH_NODE (node, target->nest) {
        bool is_static =
            node->kind == NODE_VARIABLE &&
            (node->symbol->flags & (SYMBOL_IS_STATIC | SYMBOL_IS_CONST)) == SYMBOL_IS_STATIC;
        if (node->kind == NODE_LABEL || is_static)
            return REFUSE("it cannot be copied, for the label or static variable at line %d",
                          get_node_line(node));
    }
    return pin_conditionals(target, file, target->span);
}

/* Pins the conditionals that exclude a pragma directly before the region, which would otherwise
 * apply to the rewritten code in another build. */
static Preconditions pin_preceding_pragmas(const Target *target) {
    const SourceFile *file = target->file;
    Preconditions result = {0};
    for (guint i = file_find_token(file, target->span.begin); i-- > 0;) {
        const SourceToken *token = get_token(file->tokens, i);
        if (token->starts_line && !starts_preprocessor_line(file->tokens, i))
            break;
        if (token->starts_line && token_is(file->tokens, i + 1, "pragma") &&
            file_is_skipped(file, token->span.begin))
            require_all(&result, pin_conditionals(target, file, token->span));
    }
    return result;
}

/* Pins what another build could add to the region without changing this build's IR. */
static Preconditions pin_hidden_code(const Target *target) {
    const Directive *last = target->chain->pdata[target->chain->len - 1];
    Preconditions result = pin_preceding_pragmas(target);
    require_all(&result,
                pin_text(target, target->file, (Span){last->span.end, target->nest->span.begin}));
    require_all(&result,
                pin_text(target, target->file, (Span){target->nest->span.end, target->span.end}));
    require_all(&result,
                pin_hidden_names(target, target->file, target->nest->span, is_thread_query));
    EACH (const Node, callee, target->effects->callees)
        if (callee->file)
            require_all(&result,
                        pin_hidden_names(target, callee->file, callee->span, is_thread_query));
    return result;
}

Preconditions check_support(const Target *target) {
    Preconditions result = check_text(target);
    const char *dependence = describe_thread_dependence(target);
    int leaves = get_leaves(target->chain);
    const Directive *first = get_first_directive(target);
    const Clause *nowait = find_clause(first, CLAUSE_NOWAIT);
    if (dependence)
        require_all(&result, REFUSE("it depends on its teams and threads: it has %s", dependence));
    if (target->nest->kind != NODE_FOR && !(leaves & LEAVES_WORKSHARING))
        require_all(&result, REFUSE("it is not one loop"));
    if ((leaves & LEAF_TEAMS && !(leaves & (LEAF_DISTRIBUTE | LEAF_LOOP))) ||
        (leaves & LEAF_PARALLEL && !(leaves & (LEAF_FOR | LEAF_LOOP))))
        require_all(
            &result,
            REFUSE("it depends on its teams and threads: each of them runs the whole loop"));
    if (nowait && find_clause(first, CLAUSE_IF))
        require_all(&result,
                    REFUSE("it has both `if` and `nowait`, so its calls cannot be told apart"));
    const GPtrArray *groups[] = {target->chain, target->inners, target->others};
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        EACH (const Directive, directive, groups[i])
            require_all(&result, check_directive(target, directive));
    if (!result.refusal)
        require_all(&result, pin_hidden_code(target));
    return result;
}
