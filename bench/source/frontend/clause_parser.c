#include "source/frontend/clause_parser.h"
#include "source/frontend/lexer.h"

typedef enum { OPERAND_NONE, OPERAND_LIST, OPERAND_EXPRESSION } OperandKind;

enum {
    LEAVES_ALL = (1 << LEAF_COUNT) - 1,
    LEAVES_LOOP = LEAVES_WORKSHARING | LEAF_SIMD,
    LEAVES_TEAM = LEAF_TEAMS | LEAF_PARALLEL,
};

/* The constructs that accept each clause in OpenMP 5.2. */
static const struct {
    const char *name;
    ClauseKind kind;
    int leaves;
    OperandKind operand;
} clause_table[] = {
    {"map", CLAUSE_MAP, LEAF_TARGET, OPERAND_LIST},
    {"defaultmap", CLAUSE_DEFAULTMAP, LEAF_TARGET},
    {"is_device_ptr", CLAUSE_IS_DEVICE_PTR, LEAF_TARGET, OPERAND_LIST},
    {"has_device_addr", CLAUSE_HAS_DEVICE_ADDR, LEAF_TARGET, OPERAND_LIST},
    {"device", CLAUSE_DEVICE, LEAF_TARGET},
    {"depend", CLAUSE_DEPEND, LEAF_TARGET},
    {"nowait", CLAUSE_NOWAIT, LEAF_TARGET | LEAF_FOR},
    {"if", CLAUSE_IF, LEAF_TARGET | LEAF_PARALLEL | LEAF_SIMD, OPERAND_EXPRESSION},
    {"private", CLAUSE_PRIVATE, LEAVES_ALL, OPERAND_LIST},
    {"firstprivate", CLAUSE_FIRSTPRIVATE, LEAVES_ALL & ~LEAF_SIMD, OPERAND_LIST},
    {"lastprivate", CLAUSE_LASTPRIVATE, LEAVES_LOOP, OPERAND_LIST},
    {"shared", CLAUSE_SHARED, LEAVES_TEAM, OPERAND_LIST},
    {"default", CLAUSE_DEFAULT, LEAVES_TEAM},
    {"reduction", CLAUSE_REDUCTION, LEAVES_TEAM | LEAF_FOR | LEAF_LOOP | LEAF_SIMD, OPERAND_LIST},
    {"collapse", CLAUSE_COLLAPSE, LEAVES_LOOP, OPERAND_EXPRESSION},
    {"num_teams", CLAUSE_NUM_TEAMS, LEAF_TEAMS, OPERAND_EXPRESSION},
    {"thread_limit", CLAUSE_THREAD_LIMIT, LEAF_TARGET | LEAF_TEAMS, OPERAND_EXPRESSION},
    {"num_threads", CLAUSE_NUM_THREADS, LEAF_PARALLEL, OPERAND_EXPRESSION},
    {"schedule", CLAUSE_SCHEDULE, LEAF_FOR},
    {"dist_schedule", CLAUSE_SCHEDULE, LEAF_DISTRIBUTE},
    {"proc_bind", CLAUSE_HINT, LEAF_PARALLEL},
    {"bind", CLAUSE_HINT, LEAF_LOOP},
    {"order", CLAUSE_HINT, LEAVES_LOOP},
    {"simdlen", CLAUSE_HINT, LEAF_SIMD},
    {"safelen", CLAUSE_HINT, LEAF_SIMD},
    {"aligned", CLAUSE_HINT, LEAF_SIMD},
    {"nontemporal", CLAUSE_HINT, LEAF_SIMD},
    {"update", CLAUSE_UPDATE, LEAF_ATOMIC},
    {"relaxed", CLAUSE_UPDATE, LEAF_ATOMIC},
};

int find_leaf(const char *name) {
    for (int i = 0; i < LEAF_COUNT; i++)
        if (equal(leaf_names[i], name))
            return 1 << i;
    return 0;
}

guint find_clause_end(const GArray *tokens, guint begin) {
    return token_is(tokens, begin + 1, "(")
               ? MIN(find_closing_bracket(tokens, begin + 1) + 1, tokens->len)
               : begin + 1;
}

static Operator parse_reduction_operator(const char *spelling) {
    static const Operator operators[] = {
        OPERATOR_ADD,     OPERATOR_SUBTRACT, OPERATOR_MULTIPLY, OPERATOR_BIT_AND, OPERATOR_BIT_OR,
        OPERATOR_BIT_XOR, OPERATOR_AND,      OPERATOR_OR,       OPERATOR_MINIMUM, OPERATOR_MAXIMUM};
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
        if (equal(get_operator_spelling(operators[i]), spelling))
            return operators[i] == OPERATOR_SUBTRACT ? OPERATOR_ADD : operators[i];
    return OPERATOR_NONE;
}

static bool is_pure_expression(const GArray *tokens) {
    for (guint i = 0; i < tokens->len; i++) {
        const SourceToken *token = get_token(tokens, i);
        bool calls = token->kind == LEXEME_IDENTIFIER && token_is(tokens, i + 1, "(") &&
                     !equal(token->text, "sizeof");
        bool compares = g_strv_contains(LIST("==", "!=", "<=", ">="), token->text);
        if (calls || equal(token->text, "++") || equal(token->text, "--") ||
            (g_str_has_suffix(token->text, "=") && !compares))
            return false;
    }
    return true;
}

/* The result only refuses rewrites, so it does not count as a dependence on the macros. */
static GArray *expand_all_macros(const MacroContext *context, const GArray *tokens, Span range) {
    g_autoptr(GPtrArray) ignored_names = g_ptr_array_new();
    MacroContext own = *context;
    own.expanded_names = ignored_names;
    return expand_macros(&own, tokens, range.begin, range.end, EXPAND_ALL);
}

GPtrArray *list_identifiers(const MacroContext *context, const GArray *tokens) {
    g_autoptr(GArray) expanded = expand_all_macros(context, tokens, (Span){0, tokens->len});
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < expanded->len; i++)
        if (get_token(expanded, i)->kind == LEXEME_IDENTIFIER)
            add(names, get_token(expanded, i)->text);
    return names;
}

static void parse_list(const MacroContext *context, const GArray *tokens, Span operand,
                       Clause *clause) {
    g_autoptr(GArray) list =
        expand_macros(context, tokens, operand.begin, operand.end, EXPAND_TOP_LEVEL);
    guint colon = find_top_level_token(list, 0, list->len, ":"),
          first = colon < list->len ? colon + 1 : 0;
    if (clause->kind == CLAUSE_REDUCTION && first)
        clause->reduction = parse_reduction_operator(get_token(list, colon - 1)->text);
    clause->copies_to_device =
        !first || token_is(list, colon - 1, "to") || token_is(list, colon - 1, "tofrom");
    clause->deletes = first && token_is(list, colon - 1, "delete");
    clause->copies_to_host =
        !first || token_is(list, colon - 1, "from") || token_is(list, colon - 1, "tofrom");
    clause->has_modifier = first > (clause->kind & (CLAUSE_REDUCTION | CLAUSE_MAP) ? 2 : 0);
    g_autoptr(GArray) value = expand_all_macros(context, tokens, operand);
    clause->is_pure = is_pure_expression(value);
    clause->argument = join_tokens(list, first, list->len);
    for (guint begin = first, end; begin < list->len; begin = end + 1) {
        end = find_top_level_token(list, begin, list->len, ",");
        const char *spelling = join_tokens(list, begin, end);
        while (begin < end && (get_token(list, begin)->kind != LEXEME_IDENTIFIER ||
                               token_is(list, begin + 1, "::") ||
                               (token_is(list, begin, "this") && begin + 2 < end)))
            begin++;
        add(clause->items,
            NEW(ListItem, get_token(list, begin)->text, .is_section = begin + 1 < end, spelling));
    }
}

static void parse_expression(const MacroContext *context, const GArray *tokens, Span operand,
                             Clause *clause) {
    if (clause->kind == CLAUSE_IF && token_is(tokens, operand.begin + 1, ":")) {
        clause->has_modifier = true;
        clause->leaves = find_leaf(get_token(tokens, operand.begin)->text);
        operand.begin += 2;
    }
    clause->argument = join_tokens(tokens, operand.begin, operand.end);
    /* Only the value of `collapse` changes what a directive declares. */
    g_autoptr(GPtrArray) ignored_names = g_ptr_array_new();
    MacroContext own = *context;
    own.expanded_names = clause->kind == CLAUSE_COLLAPSE ? own.expanded_names : ignored_names;
    g_autoptr(GArray) value = expand_macros(&own, tokens, operand.begin, operand.end, EXPAND_ALL);
    guint first = 0;
    while (token_is(value, first, "("))
        first++;
    if (value->len == 2 * first + 1 && get_token(value, first)->kind == LEXEME_NUMBER)
        clause->count = g_ascii_strtoll(get_token(value, first)->text, NULL, 0);
    clause->is_pure = is_pure_expression(value);
}

Clause *parse_clause(const MacroContext *context, const GArray *tokens, guint begin, int leaves) {
    guint end = find_clause_end(tokens, begin);
    Clause *clause = create_clause(CLAUSE_UNKNOWN, join_tokens(tokens, begin, end));
    OperandKind operand_kind = OPERAND_LIST;
    for (size_t i = 0; i < G_N_ELEMENTS(clause_table); i++)
        if (token_is(tokens, begin, clause_table[i].name)) {
            clause->kind = clause_table[i].kind, operand_kind = clause_table[i].operand;
            clause->leaves = clause_table[i].leaves & leaves;
        }
    if (clause->kind == CLAUSE_NOWAIT && leaves & LEAF_TARGET)
        clause->leaves = LEAF_TARGET;
    /* default(private) and default(firstprivate) privatize variables that no clause lists. */
    if (clause->kind == CLAUSE_DEFAULT && !token_is(tokens, begin + 2, "shared") &&
        !token_is(tokens, begin + 2, "none"))
        clause->kind = CLAUSE_UNKNOWN;
    if (end > begin + 3 && operand_kind != OPERAND_NONE)
        (operand_kind == OPERAND_LIST ? parse_list : parse_expression)(
            context, tokens, (Span){begin + 2, end - 1}, clause);
    return clause;
}
