#include "source/ir/directive.h"

const char *const leaf_names[LEAF_COUNT] = {"target", "teams", "distribute", "parallel",
                                            "for",    "loop",  "simd",       "atomic"};

const Clause *find_clause(const Directive *directive, int kinds) {
    EACH (const Clause, clause, directive->clauses)
        if (clause->kind & kinds)
            return clause;
    return NULL;
}

const Clause *find_listing_clause(const Directive *directive, int kinds, const Symbol *variable) {
    EACH (const Clause, clause, directive->clauses)
        EACH (const ListItem, item, clause->items)
            if (clause->kind & kinds && variable && item->symbol == variable)
                return clause;
    return NULL;
}

const Clause *find_clause_by_name(const Directive *directive, int kinds, const char *name) {
    EACH (const Clause, clause, directive->clauses)
        EACH (const ListItem, item, clause->items)
            if (clause->kind & kinds && item->name == name)
                return clause;
    return NULL;
}

const Clause *find_clause_in(const GPtrArray *directives, int kinds) {
    EACH (const Directive, directive, directives)
        if (find_clause(directive, kinds))
            return find_clause(directive, kinds);
    return NULL;
}

const Clause *find_listing_clause_in(const GPtrArray *directives, int kinds,
                                     const Symbol *variable) {
    EACH (const Directive, directive, directives)
        if (find_listing_clause(directive, kinds, variable))
            return find_listing_clause(directive, kinds, variable);
    return NULL;
}

int get_leaves(const GPtrArray *directives) {
    int leaves = 0;
    EACH (const Directive, directive, directives)
        leaves |= directive->leaves;
    return leaves;
}

int get_collapse_depth(const Directive *directive) {
    const Clause *collapse = find_clause(directive, CLAUSE_COLLAPSE);
    return collapse ? (int)collapse->count : 1;
}

int get_directive_line(const Directive *directive) {
    return file_get_line(directive->file, directive->span.begin);
}

Directive *create_directive(int leaves, const Directive *origin) {
    return NEW(Directive, DIRECTIVE_CONSTRUCT, leaves, g_ptr_array_new(), g_ptr_array_new(),
               origin);
}

Clause *create_clause(ClauseKind kind, const char *spelling) {
    return NEW(Clause, kind, .text = spelling, .items = g_ptr_array_new());
}

Clause *create_list_clause(ClauseKind kind, const char *opening, const GPtrArray *variables) {
    Clause *clause = create_clause(kind, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (const Symbol, variable, variables) {
        add(clause->items, NEW(ListItem, variable->name, variable));
        add(names, variable->name);
    }
    clause->argument = join(names, ", ");
    clause->text = text("%s%s)", opening, clause->argument);
    return clause;
}

const char *get_operator_spelling(Operator operation) {
    static const char *const spellings[] = {
        "",   "+",  "-",  "*", "/", "%",  "<<", ">>", "&", "|", "^", "&&", "||", "<", "<=",  ">",
        ">=", "==", "!=", ",", "=", "++", "--", "&",  "*", "+", "-", "!",  "~",  "",  "min", "max"};
    G_STATIC_ASSERT(G_N_ELEMENTS(spellings) == OPERATOR_MAXIMUM + 1);
    return spellings[operation];
}

const char *spell_leaves(int leaves) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (int i = 0; i < LEAF_COUNT; i++)
        if (leaves & 1 << i)
            add(names, leaf_names[i]);
    return join(names, " ");
}
