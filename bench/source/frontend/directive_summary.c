#include "source/frontend/directive_summary.h"
#include "source/frontend/directive_parser.h"

const DirectiveSummary *summarize_directives(const char *directives) {
    static GHashTable *cache;
    cache = cache ? cache : g_hash_table_new(g_str_hash, g_str_equal);
    if (g_hash_table_contains(cache, directives))
        return g_hash_table_lookup(cache, directives);
    DirectiveSummary *summary =
        NEW(DirectiveSummary, .directives = g_ptr_array_new(), .collapse_depth = 1);
    g_autoptr(GPtrArray) texts = split(directives, ";");
    EACH (const char, words, texts) {
        const Directive *directive = parse_directive_text(words);
        summary->first = summary->first ? summary->first : directive;
        add(summary->directives, directive);
        if (summary->leaves & LEAVES_WORKSHARING)
            summary->inner_leaves |= directive->leaves;
        else
            summary->collapse_depth = MAX(get_collapse_depth(directive), 1);
        summary->leaves |= directive->leaves;
        EACH (const Clause, clause, directive->clauses)
            summary->clause_kinds |= (int)clause->kind;
    }
    g_hash_table_insert(cache, (void *)text("%s", directives), summary);
    return summary;
}

gint64 get_clause_count(const DirectiveSummary *summary, ClauseKind kind) {
    const Clause *clause = find_clause_in(summary->directives, (int)kind);
    return clause ? clause->count : 0;
}
