#include "source/dataflow/derived_targets.h"
#include "source/dataflow/parallelism.h"
#include "source/dependence/effects.h"

const Node *get_nest_body(const Target *target, int depth) {
    return get_last_child(get_target_loop(target, depth - 1)->statement);
}

static GPtrArray *list_remaining_directives(const GPtrArray *directives, const Node *nest) {
    GPtrArray *remaining = g_ptr_array_new();
    EACH_NODE (node, nest)
        EACH (const Directive, directive, node->directives)
            if (has_item(directives, directive))
                add(remaining, directive);
    return remaining;
}

Target *derive_target(const Target *target, int depth, const Node *body) {
    Target *derived = g_memdup2(target, sizeof *target);
    derived->statement = replace_node(target->statement, get_nest_body(target, depth), body);
    derived->loops = g_ptr_array_new();
    for (const Node *node = derived->statement; (int)derived->loops->len < depth;
         node = get_last_child(node))
        if (node->kind != NODE_BLOCK) {
            Loop *loop = g_memdup2(get_target_loop(target, (int)derived->loops->len), sizeof *loop);
            loop->statement = node;
            add(derived->loops, loop);
        }
    derived->nest = get_target_loop(derived, 0)->statement;
    derived->effects = get_effects(derived->nest);
    derived->inners = list_remaining_directives(target->inners, derived->nest);
    derived->others = list_remaining_directives(target->others, derived->nest);
    derived->parallel_depth = depth;
    return derived;
}

Preconditions append_parallel_loop(Target *target, Loop loop) {
    int level = (int)target->loops->len;
    add(target->loops, g_memdup2(&loop, sizeof loop));
    target->parallel[level] = target->parallel[level - 1];
    target->parallel_depth += require_all(&target->parallel[level], prove_parallel(target, level));
    return target->parallel[level];
}
