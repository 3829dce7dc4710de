#include "source/dataflow/callers.h"
#include "source/dataflow/host_effects.h"
#include "source/frontend/lexer.h"

static void add_calls(CallerGraph *graph, PointsTo *points_to, const Node *function) {
    EACH (const Node, callee, get_host_effects(points_to, function, function)->callees) {
        if (!g_hash_table_contains(graph->callers, callee))
            g_hash_table_insert(graph->callers, (void *)callee, g_ptr_array_new());
        add(g_hash_table_lookup(graph->callers, callee), function);
    }
    g_autoptr(GPtrArray) directives = list_directives_in(function, function->span);
    EACH (const Directive, directive, directives) {
        bool is_host_parallel = !(directive->leaves & LEAF_TARGET) &&
                                (directive->leaves & (LEAF_PARALLEL | LEAF_TEAMS) ||
                                 directive->kind == DIRECTIVE_OTHER);
        if (is_host_parallel && directive->statement)
            EACH (const Node, callee,
                  get_host_effects(points_to, function, directive->statement)->callees)
                g_hash_table_insert(graph->parallel_constructs, (void *)callee, (void *)directive);
    }
}

/* The tokens include those of other builds, and those of constructs that the IR does not model. */
static void find_handlers(CallerGraph *graph, const SourceFile *file) {
    for (guint i = 0; i < file->tokens->len; i++) {
        const SourceToken *token = get_token(file->tokens, i);
        graph->has_exception_handler |=
            g_strv_contains(LIST("catch", "setjmp", "sigsetjmp"), token->text);
        graph->has_exit_handler |=
            g_strv_contains(LIST("atexit", "on_exit", "destructor"), token->text);
    }
}

CallerGraph build_caller_graph(const Codebase *codebase, PointsTo *points_to) {
    CallerGraph graph = {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    EACH (const TranslationUnit, unit, codebase->units) {
        EACH (const SourceFile, file, unit->files)
            find_handlers(&graph, file);
        EACH (const Node, function, unit->functions)
            if (function->file && function->symbol && function->symbol->definition == function) {
                add_calls(&graph, points_to, function);
                graph.has_exit_handler |= *function->symbol->name == '~';
            }
    }
    return graph;
}

GPtrArray *list_callers(const CallerGraph *graph, const Node *function) {
    return copy_array(g_hash_table_lookup(graph->callers, function));
}

const Directive *find_host_parallel_construct(const CallerGraph *graph, const Node *function) {
    return g_hash_table_lookup(graph->parallel_constructs, function);
}
