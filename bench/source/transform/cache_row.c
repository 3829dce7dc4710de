#include "source/transform/cache_row.h"
#include "source/dependence/aliases.h"
#include "source/dependence/host_values.h"
#include "source/dependence/locations.h"

#include "source/dependence/strides.h"
#include "source/frontend/type_names.h"
#include "source/transform/loop_fusion.h"
#include "source/transform/phases.h"
#include "source/transform/tile_layout.h"

/* A load in a shared loop, whose address follows from that loop's index and the mapped indices. */
typedef struct {
    const Access *access;
    const Node *loop;
    guint phase_index;
} RowLoad;

typedef struct {
    GPtrArray *loads;      /* of RowLoad, in order */
    const RowLoad *widest; /* whose loop covers the others' iterations */
    int loop_count;
} Row;

/* Returns the loop of a shared or a sliced phase, if its index can be a position in a buffer. */
static const Node *get_row_loop(const Target *target, const Node *phase) {
    phase = phase->kind == NODE_SLICED_LOOP ? get_child(phase, 0) : phase;
    const Loop *loop = phase->kind == NODE_SHARED_LOOP ? get_child(phase, 0)->loop : NULL;
    return loop && loop->step_value == 1 && loop->start->kind == NODE_LITERAL &&
                   loop->start->value >= 0 && is_guard_operand(target, loop->limit)
               ? get_child(phase, 0)
               : NULL;
}

static bool is_row_load(const Target *target, const Access *access, const Node *loop,
                        GPtrArray *variables) {
    const Node *load = access->node;
    if (access->writes || access->atomic || access->is_conditional ||
        load->kind != NODE_SUBSCRIPT || !load->is_exact || !is_arithmetic(load) ||
        !access->location.base || !is_memory_access(target->effects, access) ||
        !access->loops->len || access->loops->pdata[access->loops->len - 1] != loop->origin ||
        !contains_node(loop, load) || !spell_element_type(target, load) ||
        get_effects(load)->callees->len ||
        classify_stride(target->effects, access, loop->loop) != STRIDE_SHORT)
        return false;
    EACH (const Access, part, get_effects(load)->accesses)
        if (part->node != load && part->node->kind != NODE_NAME)
            return false;
    add(variables, loop->loop->index);
    bool follows = follows_from_variables(target->effects, load, variables);
    variables->len--;
    return follows;
}

static GPtrArray *list_row_loads(const LoopNest *nest) {
    const Target *target = nest->target;
    GPtrArray *loads = g_ptr_array_new();
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    EACH (const Loop, loop, nest->launch.loops)
        add(variables, loop->index);
    EACH (const Node, phase, get_launch_body(nest)->children) {
        const Node *loop = get_row_loop(target, phase);
        if (phase->is_formula)
            EACH (const Node, variable, phase->children)
                add(variables, variable->symbol);
        EACH (const Access, access, target->effects->accesses)
            if (loop && is_row_load(target, access, loop, variables))
                add(loads, NEW(RowLoad, access, loop, phase_index));
    }
    return loads;
}

static bool reads_same_row(const RowLoad *a, const RowLoad *b) {
    const Loop *first = a->loop->loop, *second = b->loop->loop;
    return first->is_inclusive == second->is_inclusive &&
           equal(first->index->type.spelling, second->index->type.spelling) &&
           get_expression_key(first->limit) == get_expression_key(second->limit) &&
           get_expression_key(a->access->node) ==
               get_expression_key(rename_index(b->access->node, second->index, first->index));
}

/* Returns whether the array of `load` may be assigned before the load's loop ends. */
static bool follows_store(const Target *target, const RowLoad *load) {
    EACH (const Access, store, target->effects->accesses)
        if (store->writes && have_same_base(&store->location, &load->access->location) &&
            store->node->span.begin < load->loop->span.end)
            return true;
    return false;
}

/* Returns the row that the most loops read. */
static Row find_row(const LoopNest *nest) {
    g_autoptr(GPtrArray) loads = list_row_loads(nest);
    Row best = {0};
    EACH (const RowLoad, first, loads) {
        Row row = {g_ptr_array_new(), first};
        const Node *last_loop = NULL;
        EACH (const RowLoad, load, loads) {
            if (!reads_same_row(first, load) || follows_store(nest->target, load))
                continue;
            add(row.loads, load);
            row.loop_count += load->loop != last_loop, last_loop = load->loop;
            if (load->loop->loop->start->value < row.widest->loop->loop->start->value)
                row.widest = load;
        }
        best = row.loop_count > best.loop_count ? row : best;
    }
    return best;
}

static int get_row_capacity(const LoopNest *nest, const Row *row) {
    enum { MAX_SHARED_BYTES = 44 << 10, MAX_ROW_BYTES = 36 << 10 };
    const Launch *launch = &nest->launch;
    int free_bytes = MAX_SHARED_BYTES - count_buffer_bytes(nest);
    EACH_NODE (node, get_launch_body(nest))
        if (node->kind == NODE_PARTIAL && node->symbol)
            free_bytes -= launch->team_size * get_max_size(nest->target, node->symbol->type_source);
    return MIN(free_bytes, MAX_ROW_BYTES) / launch->rows.iteration_count /
           get_max_size(nest->target, row->widest->access->node) / WARP_SIZE * WARP_SIZE;
}

Preconditions validate_cache_row(const LoopNest *nest, const Step *step) {
    (void)step;
    const Target *target = nest->target;
    Row row = find_row(nest);
    Preconditions result = {0},
                  refusal = refuse_because(REFUSAL_UNPROFITABLE, "no row is read several times");
    if (row.loop_count < 2 || !nest->launch.is_along_inner ||
        get_row_capacity(nest, &row) < nest->launch.part_count)
        return refusal;
    const Access *load = row.widest->access;
    EACH (const Access, store, target->effects->accesses)
        if (store->writes && is_memory_access(target->effects, store) &&
            !have_same_base(&store->location, &load->location))
            require_all(&result, check_disjoint(target, target->effects, load, store));
    const Loop *loop = row.widest->loop->loop;
    require_guard(&result, (Guard){GUARD_LOOP_RUNS, .loop = loop});
    require_guard(&result, (Guard){GUARD_LIMIT_AT_MOST, .loop = loop,
                                   .maximum = get_row_capacity(nest, &row) - loop->is_inclusive});
    return result.assumptions ? refusal : result;
}

void apply_cache_row(LoopNest *nest, const Step *step) {
    (void)step;
    Row row = find_row(nest);
    const Node *widest_load = row.widest->access->node;
    int capacity = get_row_capacity(nest, &row);
    const Node *element = create_buffer(nest, widest_load, "row");
    ((Buffer *)nest->launch.buffers->pdata[element->value])->length = capacity;
    g_autoptr(GHashTable) substitutions = g_hash_table_new(NULL, NULL);
    EACH (const RowLoad, load, row.loads) {
        Node *indexed = derive_node(element);
        add(indexed->children, create_name(load->loop->loop->index));
        g_hash_table_insert(substitutions, (void *)load->access->node, indexed);
    }
    Node *fetch = derive_node(row.widest->loop),
         *body = derive_node(replace_nodes(get_launch_body(nest), substitutions));
    fetch->children->pdata[3] =
        CREATE_NODE(NODE_BLOCK, create_assignment(g_hash_table_lookup(substitutions, widest_load),
                                                  widest_load));
    g_ptr_array_insert(body->children, (int)((const RowLoad *)row.loads->pdata[0])->phase_index,
                       CREATE_NODE(NODE_SHARED_LOOP, fetch));
    set_launch_body(nest, body);
    note_change(nest,
                text("a team keeps its rows of %s in shared memory", get_base_name(widest_load)));
}
