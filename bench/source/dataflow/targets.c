#include "source/dataflow/targets.h"
#include "source/dataflow/parallelism.h"
#include "source/dataflow/support.h"
#include "source/dependence/effects.h"
#include "source/dependence/host_values.h"
#include "source/frontend/variance.h"

/* Returns the only statement of a block, unless a directive precedes the block. */
static const Node *unwrap_block(const Node *statement) {
    while (statement->kind == NODE_BLOCK && statement->children->len == 1 &&
           !statement->directives->len)
        statement = get_child(statement, 0);
    return statement;
}

static void sort_directives(Target *target) {
    const Node *nest = target->statement;
    while (nest->kind == NODE_BLOCK && nest->children->len == 1)
        nest = get_child(nest, 0);
    target->nest = nest;
    EACH (const Directive, directive, target->file->directives) {
        if (!span_contains(target->span, directive->span))
            continue;
        bool is_parallel = directive->leaves & LEAF_LOOP ||
                           (directive->leaves & LEAF_PARALLEL && directive->leaves & LEAF_FOR);
        bool leads =
            directive->span.end <= nest->span.begin || directive->span.begin == target->span.begin;
        add(leads ? target->chain : is_parallel ? target->inners : target->others, directive);
    }
}

/* Collapsing evaluates an inner loop's bounds once, and even if the outer loop has no iteration. */
static bool is_rectangular_bound(const Target *target, const Node *bound, bool is_collapsed) {
    if (!bound)
        return true;
    EACH_NODE (node, bound)
        if (!is_collapsed && (node->kind == NODE_SUBSCRIPT || node->kind == NODE_CALL ||
                              is_operation(node, OPERATOR_DEREFERENCE) ||
                              (node->kind == NODE_MEMBER && node->children->len &&
                               get_child(node, 0)->type.category == TYPE_POINTER)))
            return false;
    return is_invariant(target->effects, bound) && (is_collapsed || !may_divide_by_zero(bound));
}

static void read_nest(Target *target) {
    const Directive *last = target->chain->pdata[target->chain->len - 1];
    target->collapsed =
        get_leaves(target->chain) & LEAVES_WORKSHARING ? get_collapse_depth(last) : 0;
    for (const Node *statement = target->nest;
         statement->loop && target->loops->len < MAX_LOOP_DEPTH;
         statement = unwrap_block(get_last_child(statement))) {
        const Loop *loop = statement->loop;
        bool is_collapsed = (int)target->loops->len < target->collapsed;
        bool has_other_directive = false;
        EACH (const Directive, directive, statement->directives)
            has_other_directive |= has_item(target->others, directive);
        if (target->loops->len &&
            (has_other_directive || !is_rectangular_bound(target, loop->start, is_collapsed) ||
             !is_rectangular_bound(target, loop->limit, is_collapsed) ||
             !is_rectangular_bound(target, loop->step, is_collapsed)))
            break;
        add(target->loops, loop);
    }
}

static void find_rounding(Target *target) {
    EACH (const Access, access, target->effects->accesses) {
        const Symbol *variable = get_variable(access->location.base);
        bool is_reduced = find_listing_clause_in(target->chain, CLAUSE_REDUCTION, variable) ||
                          find_listing_clause_in(target->inners, CLAUSE_REDUCTION, variable) ||
                          find_listing_clause_in(target->others, CLAUSE_REDUCTION, variable);
        EACH (const Reduction, reduction, target->found_reductions)
            is_reduced |= reduction->variable == variable;
        if (access->writes && (is_reduced || access->atomic))
            target->reordered_types |= get_reordered_types(access->type);
    }
    EACH (const Node, callee, target->effects->callees)
        EACH_NODE (node, callee)
            if (find_clause_in(node->directives, CLAUSE_REDUCTION))
                target->reordered_types |= get_reordered_types((Type){TYPE_OTHER});
}

/* Pins the text of the nest, and that of every function that it calls. */
static Preconditions pin_analyzed_code(const Target *target) {
    Preconditions result = pin_code(target, target->nest, target->nest->span);
    EACH (const Node, callee, target->effects->callees)
        require_all(&result, callee->file ? pin_code(target, callee, callee->span)
                                          : refuse_because(REFUSAL_UNSUPPORTED,
                                                           "the text of %s() is not available",
                                                           callee->symbol->name));
    return result;
}

static Target *analyze_target(const Node *function, const Directive *first) {
    const SourceFile *file = first->file;
    Target *target =
        NEW(Target, file, text("%s:%d", file->name, get_directive_line(first)),
            {first->span.begin, MAX(first->statement->span.end, first->span.end)}, function,
            first->statement, .chain = g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(),
            .loops = g_ptr_array_new(), .private_variables = g_ptr_array_new(),
            .found_reductions = g_ptr_array_new());
    sort_directives(target);
    target->effects = get_effects(target->nest);
    target->base = check_support(target);
    if (target->base.refusal)
        return target;
    target->analysis = pin_analyzed_code(target);
    read_nest(target);
    analyze_parallelism(target);
    find_rounding(target);
    return target;
}

GPtrArray *find_targets(const Codebase *codebase) {
    GPtrArray *targets = g_ptr_array_new();
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    EACH (const TranslationUnit, unit, codebase->units)
        EACH (const Node, function, unit->functions) {
            if (!function->file || !function->file->is_in_project ||
                function->flags & NODE_IS_INSTANCE)
                continue;
            EACH (const Directive, directive, function->file->directives)
                if (directive->leaves & LEAF_TARGET && directive->statement &&
                    span_contains(function->span, directive->span) &&
                    g_hash_table_add(positions, (void *)text("%s:%u", function->file->path,
                                                             directive->span.begin)))
                    add(targets, analyze_target(function, directive));
        }
    return targets;
}

const char *describe_directives(const Target *target) {
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    for (int i = 0; i < 2; i++)
        EACH (const Directive, directive, i ? target->inners : target->chain)
            add(texts, directive->text);
    return valid_text(join(texts, "; "));
}

GPtrArray *list_output_arrays(const Target *target) {
    GPtrArray *names = g_ptr_array_new();
    EACH (const Access, store, target->effects->accesses) {
        const Symbol *array = store->writes ? get_variable(store->location.base) : NULL;
        if (!array || has_item(names, array->name))
            continue;
        int use_count = 0;
        EACH_NODE (node, target->nest)
            use_count += (node->symbol == array) -
                         (is_plain_assignment(node) && get_child(node, 0)->kind == NODE_SUBSCRIPT &&
                          get_variable(get_child(get_child(node, 0), 0)) == array);
        if (!use_count && mentions_symbol(target->nest, array))
            add(names, array->name);
    }
    return names;
}
