#include "source/transform/fuse_regions.h"
#include "source/dataflow/derived_targets.h"
#include "source/dataflow/exposed_uses.h"
#include "source/dataflow/parallelism.h"
#include "source/dependence/effects.h"
#include "source/dependence/locations.h"

#include "source/transform/loop_fusion.h"

enum { MAX_MEMBERS = 8 };

/* Without a `map` clause, no data moves between two regions that an implicit map would not restore.
 * A `target data` before a region would not enclose the next. */
static bool has_fusible_directive(const Target *target) {
    const Directive *directive = get_first_directive(target);
    int fusible = CLAUSE_IS_DEVICE_PTR | CLAUSE_PRIVATE | CLAUSE_FIRSTPRIVATE | CLAUSE_SHARED |
                  CLAUSE_DEFAULT | CLAUSES_TUNING;
    EACH (const Directive, other, target->statement->directives)
        if (other != directive && !other->is_standalone)
            return false;
    return target->chain->len == 1 && target->statement == target->nest &&
           !directive->macros->len && !find_clause(directive, ~fusible);
}

/* A structure's mapper would transfer it at each launch, and a private array starts anew at each.
 */
static bool is_fusible(const Target *target) {
    if (target->base.refusal || !target->loops->len || target->inners->len || target->others->len ||
        target->effects->unknown || (int)target->loops->len < target->collapsed ||
        !has_fusible_directive(target))
        return false;
    EACH (const Access, access, target->effects->accesses)
        if (access->atomic || (access->writes && is_memory_access(target->effects, access) &&
                               (access->node->kind != NODE_SUBSCRIPT ||
                                (access->location.variable &&
                                 find_listing_clause_in(target->chain, CLAUSES_PRIVATIZING,
                                                        access->location.variable)))))
            return false;
    return true;
}

static int get_parallel_depth(const Target *target) {
    return MIN(target->parallel_depth, (int)target->loops->len);
}

static bool directly_follows(const Target *first, const Target *second) {
    const SourceFile *file = first->file;
    if (file != second->file || second->statement->directives->len != 1 ||
        file_find_token(file, first->span.end) != file_find_token(file, second->span.begin))
        return false;
    EACH_NODE (node, first->function)
        if (node->kind == NODE_BLOCK && has_item(node->children, first->statement))
            return has_item(node->children, second->statement);
    return false;
}

static bool has_conditional_line(const SourceFile *file, Span span) {
    EACH (const Conditional, conditional, file->conditionals)
        for (guint i = 0; i < conditional->lines->len; i++)
            if (spans_overlap(g_array_index(conditional->lines, Span, i), span))
                return true;
    return false;
}

/* The fused region has the first member's directive, and one copy of each private variable. */
static bool has_same_attributes(const Target *fused, const Target *member, const Node *body) {
    EACH_NODE (node, body) {
        const Symbol *variable = get_variable(node);
        bool is_index = false;
        for (int level = 0; level < fused->parallel_depth; level++)
            is_index |= get_target_loop(member, level)->index == variable;
        if (!variable || is_index)
            continue;
        if (has_item(fused->private_variables, variable) &&
            (!has_item(member->private_variables, variable) || !is_scalar_type(variable->type) ||
             has_escaped(member->effects, variable) || has_exposed_use(body, variable)))
            return false;
        for (int i = 0; i < 2; i++) {
            const Directive *directive = get_first_directive(i ? member : fused);
            int kinds = CLAUSE_IS_DEVICE_PTR | CLAUSE_FIRSTPRIVATE | CLAUSE_PRIVATE;
            const Clause *own = find_clause_by_name(directive, kinds, variable->name),
                         *other = find_clause_by_name(get_first_directive(i ? fused : member),
                                                      kinds, variable->name);
            bool is_privatized =
                own && own->kind == CLAUSE_PRIVATE && has_item(fused->private_variables, variable);
            if (own && !is_privatized && (!other || other->kind != own->kind))
                return false;
        }
    }
    return true;
}

/* Returns the member's body with the first member's indices; or null. */
static const Node *translate_body(const Target *first, const Target *member, int depth) {
    const Node *body = get_nest_body(member, depth);
    for (int level = 0; level < depth; level++) {
        const Loop *loop = get_target_loop(member, level), *common = get_target_loop(first, level);
        if (!have_same_iterations(first, common, loop) ||
            !can_rename_index(body, loop->index, common->index))
            return NULL;
        body = rename_index(body, loop->index, common->index);
    }
    return has_jump(body, NODE_CONTINUE) ? NULL : body;
}

/* Returns null if the members cannot be fused. */
static Target *fuse_members(const GPtrArray *members) {
    const Target *first = members->pdata[0], *last = members->pdata[members->len - 1];
    int depth = get_parallel_depth(first);
    Node *bodies = CREATE_NODE(NODE_BLOCK, NULL), *block = CREATE_NODE(NODE_BLOCK, NULL);
    EACH (const Target, member, members) {
        const Node *body =
            get_parallel_depth(member) == depth ? translate_body(first, member, depth) : NULL;
        if (!body)
            return NULL;
        add(bodies->children, body);
    }
    EACH (const Node, body, bodies->children)
        append_statements(block->children, body, bodies, (Span){first->span.begin, last->span.end});
    Target *fused = derive_target(first, depth, block);
    fused->members = copy_array(members), fused->span.end = last->span.end;
    fused->private_variables = g_ptr_array_new();
    EACH (const Target, member, members) {
        EACH (const Symbol, variable, member->private_variables)
            add_unique(fused->private_variables, variable);
        require_all(&fused->base, member->base);
        require_all(&fused->base, member->analysis);
        fused->reordered_types |= member->reordered_types;
        if (member_index)
            fused->name =
                text("%s+%d", fused->name, get_directive_line(get_first_directive(member)));
    }
    EACH (const Target, member, members)
        if (!has_same_attributes(fused, member, get_nest_body(member, depth)))
            return NULL;
    for (int level = 0; level < depth; level++) {
        require_all(&fused->base, prove_parallel(fused, level));
        fused->parallel[level] = fused->base;
    }
    return fused->base.refusal || fused->base.assumptions ||
                   has_conditional_line(fused->file, fused->span)
               ? NULL
               : fused;
}

static bool shares_array(const GPtrArray *members, const Target *next) {
    EACH (const Target, member, members)
        EACH (const Access, access, member->effects->accesses)
            EACH (const Access, other, next->effects->accesses)
                if (is_memory_access(member->effects, access) &&
                    have_same_base(&access->location, &other->location))
                    return true;
    return false;
}

GPtrArray *find_fused_targets(const GPtrArray *targets) {
    GPtrArray *result = g_ptr_array_new();
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    EACH (const Target, target, targets) {
        bool continues_run = members->len && members->len < MAX_MEMBERS && is_fusible(target) &&
                             directly_follows(members->pdata[members->len - 1], target) &&
                             shares_array(members, target);
        add(members, target);
        const Target *fused = continues_run ? fuse_members(members) : NULL;
        if (!fused)
            g_ptr_array_remove_range(members, 0, members->len - is_fusible(target));
        else if (members->len == 2)
            add(result, fused);
        else
            result->pdata[result->len - 1] = (void *)fused;
    }
    return result;
}
