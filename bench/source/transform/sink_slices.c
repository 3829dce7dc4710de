#include "source/transform/sink_slices.h"
#include "source/dependence/ranges.h"
#include "source/dependence/strides.h"
#include "source/frontend/type_names.h"
#include "source/transform/phases.h"

/* The body must be one element loop, after the declarations that follow from the indices. */
static bool can_sink(const Target *target, const Node *phase) {
    const Loop *loop = phase->loop;
    if (!loop || loop->step_value != 1 || loop->is_descending || !loop->start->is_exact ||
        !loop->limit->is_exact || loop->start->type.category != TYPE_INTEGER ||
        loop->index->type.size < (int)sizeof(int) || !spell_variable_type(target, loop->index) ||
        count_short_trips(target, loop, NULL) || reads_memory(loop->limit))
        return false;
    const Node *body = get_last_child(phase);
    EACH (const Node, statement, body->children)
        if (statement == get_last_child(body)
                ? statement->kind != NODE_ELEMENT_LOOP || statement->is_ordered
                : statement->kind != NODE_DECLARATION || get_child(statement, 0)->is_expanded)
            return false;
    return body->children->len;
}

Preconditions validate_sink_slices(const LoopNest *nest, const Step *step) {
    enum { MAX_STACK_BYTES = 256 << 10 };
    (void)step;
    double element_bytes = 0;
    EACH_NODE (node, get_launch_body(nest))
        if (node->kind == NODE_VARIABLE && node->is_expanded)
            element_bytes += is_scalar_type(node->type) ? sizeof(double) : INFINITY;
    if (element_bytes * get_block_size(&nest->launch) > MAX_STACK_BYTES)
        return refuse_because(REFUSAL_UNPROFITABLE, "its variables do not fit a thread's stack");
    EACH (const Node, phase, get_launch_body(nest)->children)
        if (can_sink(nest->target, phase) &&
            (!nest->target->triangle.bound || can_clip_columns(nest)))
            return (Preconditions){0};
    return refuse_because(REFUSAL_UNPROFITABLE, "it has no long inner loop to slice");
}

/* Returns whether all rows of the block load the same value, from an address that follows from the
 * indices alone. */
static bool is_packable(const LoopNest *nest, const Node *loop, const Access *access) {
    const Launch *launch = &nest->launch;
    const Effects *effects = get_effects(get_nest_loop(nest, 0));
    const Node *load = access->node;
    g_autoptr(GPtrArray) indices = g_ptr_array_new();
    add(indices, loop->loop->index);
    EACH (const Loop, mapped, launch->loops)
        if (mapped != launch->rows.loop)
            add(indices, mapped->index);
    return load->kind == NODE_SUBSCRIPT && load->is_exact && is_arithmetic(load) &&
           !access->is_conditional && !access->loops->len && !access->writes &&
           mentions_symbol(load, launch->columns.loop->index) &&
           mentions_symbol(load, loop->loop->index) &&
           follows_from_variables(effects, load, indices) && spell_element_type(nest->target, load);
}

/* Nothing changes a packed value during its slice, as the element loop stores to no array. */
static const Node *sink_loop(LoopNest *nest, const Node *loop) {
    const Node *element_loop = get_last_child(get_last_child(loop));
    Node *sunk = CREATE_NODE(NODE_SUNK_LOOP, loop);
    g_autoptr(GHashTable) substitutions = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) buffers = g_hash_table_new(NULL, NULL);
    bool packs = nest->launch.rows.iteration_count > 1 && !element_loop->is_visible &&
                 !has_jump(element_loop, NODE_CONTINUE);
    /* A reference would bind to the packed copy. */
    EACH_NODE (node, element_loop)
        packs &= !node->symbol || node->kind == NODE_CALL ||
                 !(node->symbol->flags & SYMBOL_IS_REFERENCE);
    EACH (const Node, callee, get_effects(element_loop)->callees)
        EACH (const Node, parameter, callee->children)
            packs &= parameter->kind != NODE_VARIABLE ||
                     !(parameter->symbol->flags & SYMBOL_IS_REFERENCE);
    EACH (const Access, access, get_effects(element_loop)->accesses) {
        if (!packs || !is_packable(nest, loop, access))
            continue;
        const char *key = get_expression_key(access->node);
        if (!g_hash_table_contains(buffers, key)) {
            Node *element = create_buffer(nest, access->node, "slice");
            ((Buffer *)nest->launch.buffers->pdata[element->value])->is_transposed =
                classify_stride(get_effects(element_loop), access, nest->launch.columns.loop) ==
                STRIDE_LONG;
            g_hash_table_insert(buffers, (void *)key, element);
            add(sunk->children, create_assignment(element, access->node));
            note_change(nest, text("a thread packs its slice of %s", get_base_name(access->node)));
        }
        g_hash_table_insert(substitutions, (void *)access->node, g_hash_table_lookup(buffers, key));
    }
    g_ptr_array_insert(sunk->children, 1, (void *)replace_nodes(element_loop, substitutions));
    return sunk;
}

void apply_sink_slices(LoopNest *nest, const Step *step) {
    Node *body = derive_node(get_launch_body(nest));
    EACH (const Node, phase, body->children)
        if (can_sink(nest->target, phase)) {
            note_change(nest, text("each SIMD lane takes %d values of %s at a time",
                                   step->tile.slice_depth, phase->loop->index->name));
            body->children->pdata[phase_index] = (void *)sink_loop(nest, phase);
        }
    set_launch_body(nest, body);
    nest->launch.slice_depth = step->tile.slice_depth;
}
