#include "source/dataflow/array_uses.h"
#include "source/dataflow/device_uses.h"
#include "source/dataflow/host_accesses.h"

enum { MAX_CALL_DEPTH = 16, MAX_VISITED_STATEMENTS = 20000 };

static void visit_statement(ArrayWalk walk, const Node *parent, const Node *statement);

static bool has_constructs(const ArrayWalk *walk, const Node *node) {
    return get_node_effects(walk, node)->constructs->len;
}

/* `code` must be one call with constructs, whose result at most goes to a variable. */
static void visit_calling_code(ArrayWalk walk, const Node *code) {
    const Node *call = NULL;
    int call_count = 0;
    EACH_NODE (node, code)
        if (node->kind == NODE_CALL && get_callee(node) &&
            get_host_effects(walk.uses->points_to, get_callee(node), get_callee(node))
                ->constructs->len)
            call = node, call_count++;
    if (call_count != 1 || walk.call_depth == MAX_CALL_DEPTH ||
        (!walk.element_type &&
         summarize_accesses(&walk,
                            replace_node(code, call, create_list(NODE_BLOCK, call->children)))
             .touches)) {
        refuse_at(&walk, code, "one statement both maps it and accesses it otherwise");
        return;
    }
    Frame caller = walk.frame;
    walk.frame =
        (Frame){get_callee(call), call, &caller,
                .is_conditional = caller.is_conditional || is_evaluated_conditionally(code, call)};
    walk.call_depth++;
    visit_statement(walk, walk.frame.function, get_last_child(walk.frame.function));
}

static void enter_branch(ArrayWalk *walk) {
    *(walk->frame.caller ? &walk->frame.is_conditional : &walk->is_root_conditional) = true;
}

static bool always_runs(const Loop *loop) {
    return loop && loop->start->kind == NODE_LITERAL && loop->limit->kind == NODE_LITERAL &&
           (loop->limit->value - loop->start->value) * (loop->is_descending ? -1 : 1) > 0;
}

/* Visits a standalone directive. `open` is the data region that this block has opened, or null. */
static DataRegion *visit_standalone(ArrayWalk *walk, const Directive *directive, DataRegion *open) {
    ArrayWalk probe = *walk;
    ArrayUses scratch = *walk->uses;
    scratch.uses = g_ptr_array_new(), probe.uses = &scratch, probe.region = NULL;
    g_autoptr(GPtrArray) pointers = visit_maps(&probe, directive, true);
    walk->uses->preconditions = scratch.preconditions;
    if (!pointers->len)
        return open;
    if (directive->opens_data_region && !open)
        return walk->region = enter_data_region(walk, directive);
    if (directive->opens_data_region || !open || pointers->len != open->mapped->len)
        refuse_directive(walk, directive, "is not one of a pair in its block");
    else
        leave_data_region(walk, open, directive);
    return walk->region = NULL;
}

static void visit_block(ArrayWalk walk, const Node *block, guint first, guint last) {
    DataRegion *open = NULL;
    bool is_whole = !first && last + 1 == block->children->len && walk.root_position.statement;
    guint offset = is_whole ? block->span.begin : get_child(block, first)->span.begin;
    for (guint i = first; i <= last + is_whole; i++) {
        const Node *statement = get_child(block, i);
        guint end = statement ? statement->span.begin : block->span.end;
        g_autoptr(GPtrArray) directives =
            list_directives_in(walk.frame.function, (Span){offset, end});
        if (!walk.frame.caller)
            walk.root_position =
                (HostStatement){walk.frame.function, block, statement ? statement : block};
        EACH (const Directive, directive, directives)
            if (directive->is_standalone) {
                ArrayWalk inner = walk;
                inner.frame.is_conditional |= !walk.frame.caller;
                open = visit_standalone(&inner, directive, open);
                walk.region = inner.region;
            }
        if (!statement)
            break;
        visit_statement(walk, block, statement);
        if (has_exit(statement) && open)
            refuse_at(&walk, statement, "a jump leaves a data region");
        if (has_exit(statement) || get_node_effects(&walk, statement)->has_guarded_exit)
            enter_branch(&walk);
        offset = statement->span.end;
    }
    if (open)
        refuse_at(&walk, block, "an `enter data` has no `exit data` in its block");
}

static void visit_structure(ArrayWalk walk, HostStatement position) {
    const Node *statement = position.statement;
    bool is_loop = statement->kind == NODE_FOR || statement->kind == NODE_WHILE;
    if (statement->kind == NODE_BLOCK) {
        if (statement->children->len)
            visit_block(walk, statement, 0, statement->children->len - 1);
    } else if (statement->kind == NODE_IF && get_child(statement, 0)->kind >= NODE_LITERAL) {
        if (has_constructs(&walk, get_child(statement, 0)))
            visit_calling_code(walk, get_child(statement, 0));
        else
            visit_host_code(&walk, position, get_child(statement, 0));
        enter_branch(&walk), walk.is_under_if = true;
        for (guint i = 1; i < statement->children->len; i++)
            visit_statement(walk, statement, get_child(statement, i));
    } else if (!has_constructs(&walk, statement)) {
        visit_host_code(&walk, position, statement);
    } else if (is_loop) {
        const Node *body = get_loop_body(statement);
        EACH (const Node, part, statement->children)
            if (statement->kind == NODE_WHILE && part->span.begin < body->span.begin &&
                has_constructs(&walk, part))
                visit_calling_code(walk, part);
            else if (part != body && summarize_accesses(&walk, part).touches)
                refuse_at(&walk, part, "a loop's header accesses it");
        if (!always_runs(statement->loop) && (walk.frame.caller || !statement->loop))
            enter_branch(&walk);
        walk.is_in_loop = true, walk.is_under_if = false;
        visit_statement(walk, statement, body);
    } else if (statement->kind == NODE_STATEMENT || statement->kind == NODE_DECLARATION ||
               statement->kind == NODE_RETURN) {
        visit_calling_code(walk, statement);
    } else {
        refuse_at(&walk, statement,
                  "a construct maps it inside a `switch`, or an `if` with a declaration");
    }
}

static void visit_statement(ArrayWalk walk, const Node *parent, const Node *statement) {
    HostStatement position = {walk.frame.function, parent, statement};
    bool is_finished = walk.element_type ? walk.element_type->spelling ||
                                               *walk.statement_count > MAX_VISITED_STATEMENTS
                                         : walk.uses->preconditions.refusal;
    if (is_finished || !summarize_accesses(&walk, statement).touches)
        return;
    if (++*walk.statement_count > MAX_VISITED_STATEMENTS)
        refuse_at(&walk, statement, "too many statements use it");
    if (!walk.frame.caller)
        walk.root_position = position;
    const Directive *data = NULL;
    DataRegion *region = NULL;
    EACH (const Directive, directive, statement->directives) {
        if (directive->leaves & LEAF_TARGET) {
            visit_target(&walk, directive);
            statement = NULL;
            break;
        }
        if (directive->is_standalone || directive->kind == DIRECTIVE_HINT)
            continue;
        DataRegion *opened =
            directive->kind == DIRECTIVE_DATA ? enter_data_region(&walk, directive) : NULL;
        if (opened)
            data = directive, walk.region = region = opened;
        if (directive->kind == DIRECTIVE_DATA)
            continue;
        /* Updates go around a construct of the host, and not into it. */
        if (has_constructs(&walk, statement))
            refuse_directive(&walk, directive, "lets several host threads map it");
        else
            visit_host_code(&walk, position, statement);
        statement = NULL;
        break;
    }
    if (statement)
        visit_structure(walk, position);
    if (region)
        leave_data_region(&walk, region, data);
}

static ArrayUses create_array_uses(PointsTo *points_to, const GPtrArray *pointers,
                                   GPtrArray *origins, Type element_type) {
    return (ArrayUses){points_to,
                       pointers,
                       origins,
                       element_type,
                       g_ptr_array_new(),
                       g_ptr_array_new(),
                       g_array_new(false, false, sizeof(Section)),
                       g_ptr_array_new(),
                       g_ptr_array_new()};
}

ArrayUses collect_array_uses(PointsTo *points_to, const GPtrArray *pointers, GPtrArray *origins,
                             const Frame *root, const Placement *range) {
    Type element_type = {TYPE_OTHER};
    ArrayUses uses = create_array_uses(points_to, pointers, origins, element_type);
    visit_block(
        (ArrayWalk){&uses, *root, .statement_count = &(guint){0}, .element_type = &element_type},
        range->block, range->first, range->last);
    uses = create_array_uses(points_to, pointers, origins, element_type);
    visit_block((ArrayWalk){&uses, *root, .statement_count = &(guint){0}}, range->block,
                range->first, range->last);
    return uses;
}
