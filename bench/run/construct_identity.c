#include "run/construct_identity.h"
#include "source/dependence/effects.h"

enum { ID_DIGITS = 10 };

const char *compute_source_id(const Target *target) {
    return hash_of(file_get_text(target->file, target->span), ID_DIGITS);
}

static const char *compute_content_id(const Target *target) {
    const SourceFile *file = target->file;
    g_autoptr(GPtrArray) spellings = g_ptr_array_new();
    guint end = file_find_token(file, target->nest->span.end);
    for (guint i = file_find_token(file, target->nest->span.begin); i < end; i++) {
        const SourceToken *token = get_token(file->tokens, i);
        bool is_pragma = false;
        EACH (const Directive, directive, file->directives)
            is_pragma |= !directive->is_embedded && span_contains(directive->span, token->span);
        if (!is_pragma)
            add(spellings, token->text);
    }
    return spellings->len ? hash_of(join(spellings, " "), ID_DIGITS) : "";
}

/* Adds the name of `symbol` to `names` if it is a variable from outside `target`. */
static void add_outer_name(GPtrArray *names, const Target *target, const Symbol *symbol) {
    if (symbol && !is_local(target->effects, symbol) && !contains(names, symbol->name))
        add(names, symbol->name);
}

static const char *join_sorted(GPtrArray *names) {
    g_ptr_array_sort(names, compare_string_pointers);
    return valid_text(join(names, " "));
}

static const char *list_variables(const Target *target) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH_NODE (node, target->nest)
        add_outer_name(names, target, get_variable(node));
    return join_sorted(names);
}

static const char *list_outputs(const Target *target) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (const Access, access, target->effects->accesses)
        if (access->writes && is_memory_access(target->effects, access))
            add_outer_name(names, target, get_variable(access->location.base));
    return join_sorted(names);
}

/* Returns the `else` branch of the innermost `if` whose first branch contains `target`; or null. */
static const Node *find_else_branch(const Target *target) {
    const Node *else_branch = NULL;
    EACH_NODE (node, target->function)
        if (node->kind == NODE_IF && node->children->len == 3 &&
            contains_node(get_child(node, 1), target->statement))
            else_branch = get_child(node, 2);
    return else_branch;
}

static const char *list_fallback_ids(const Target *target, const GPtrArray *unreached_targets) {
    const Node *else_branch = find_else_branch(target);
    if (!else_branch)
        return "";
    g_autoptr(GPtrArray) statements = list_statements(else_branch);
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    EACH (const Node, statement, statements) {
        const Target *fallback = NULL;
        EACH (const Target, unreached, unreached_targets)
            if (unreached->statement == statement || unreached->statement == else_branch)
                fallback = unreached;
        if (!fallback)
            return "";
        add(ids, compute_source_id(fallback));
        add(ids, compute_content_id(fallback));
    }
    return join(ids, " ");
}

static const char *get_function_name(const Node *function) {
    return function && function->symbol ? valid_text(function->symbol->name) : "";
}

ConstructIdentity identify_region(const char *name, const Target *target,
                                  const GPtrArray *unreached_targets) {
    return (ConstructIdentity){.region = name,
                               .kind = CONSTRUCT_REGION,
                               .function = get_function_name(target->function),
                               .content_id = compute_content_id(target),
                               .variables = list_variables(target),
                               .outputs = list_outputs(target),
                               .fallback_ids = list_fallback_ids(target, unreached_targets)};
}

ConstructIdentity identify_directive(const char *name, ConstructKind kind,
                                     const Directive *directive) {
    ConstructIdentity identity = create_construct_identity(name, kind);
    if (directive)
        EACH (const Node, function, directive->file->unit->functions)
            if (function->file == directive->file && span_contains(function->span, directive->span))
                identity.function = get_function_name(function);
    return identity;
}
