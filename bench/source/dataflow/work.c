#include "source/dataflow/work.h"
#include "source/dataflow/iteration_counts.h"
#include "source/dataflow/temporary_arrays.h"
#include "source/dependence/locations.h"

enum { MAX_COUNTED_DEPTH = 8, MAX_COUNTED_ACCESSES = 4000 };

/* Returns whether the value of `expression` can change without a change of an index that it uses.
 */
static bool uses_changing_value(const Effects *effects, const Node *expression,
                                const GPtrArray *loops) {
    EACH (const Access, access, get_effects(expression)->accesses) {
        const Symbol *variable = access->location.variable;
        bool is_index = false;
        EACH (const Node, loop, loops)
            is_index |= loop->loop->index == variable;
        if (variable && !is_index && may_modify_variable(effects, variable))
            return true;
    }
    return false;
}

static void count_operations(const Evaluation *evaluation, const Node *node, GPtrArray *loops,
                             Work *work) {
    bool is_operation_node = node->kind == NODE_CALL || (node->operation >= OPERATOR_ADD &&
                                                         node->operation <= OPERATOR_DIVIDE);
    if (is_operation_node && node->type.category == TYPE_REAL) {
        bool accumulates =
            node->flags & NODE_ASSIGNS || uses_changing_value(evaluation->effects, node, loops);
        work->operation_count += count_iterations(evaluation, loops, accumulates ? NULL : node);
        work->has_double_operations |= node->type.size > (int)sizeof(float);
    }
    if (node->kind == NODE_WHILE || (node->kind == NODE_FOR && !node->loop))
        work->operation_count = NAN;
    if (node->loop)
        add(loops, node);
    EACH (const Node, child, node->children) {
        count_operations(evaluation, child, loops, work);
        if (node->kind == NODE_IF || node->kind == NODE_CONDITIONAL || node->kind == NODE_SWITCH ||
            is_operation(node, OPERATOR_AND) || is_operation(node, OPERATOR_OR) ||
            (node->kind == NODE_BLOCK && has_jump(child, NODE_CONTINUE)))
            break;
    }
    loops->len -= node->loop != NULL;
}

static double count_distinct_elements(const Evaluation *evaluation, const Access *access) {
    double box = 1;
    if (!access->location.subscripts || !access->location.base ||
        (!is_invariant(evaluation->effects, access->location.base) && !access->location.variable))
        return NAN;
    EACH (const Polynomial, subscript, access->location.subscripts)
        box *= measure_extent(evaluation, access->loops, subscript);
    double iteration_count = count_iterations(evaluation, access->loops, access->node);
    return isnan(box + iteration_count) ? NAN : fmin(box, iteration_count);
}

/* Accesses to one array may overlap, so only the largest counts. Members are separate arrays. */
static const char *get_array_key(const Access *access, bool is_store) {
    return text("%p %p %d", (const void *)get_expression_key(access->location.base),
                access->node->kind == NODE_MEMBER ? (const void *)access->node->symbol : NULL,
                is_store);
}

static double count_bytes(const Target *target, const Evaluation *evaluation) {
    g_autoptr(GHashTable) footprints = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) stored_elements = g_ptr_array_new();
    g_autoptr(GPtrArray) temporaries = list_temporary_elements(target);
    double byte_count = 0;
    EACH (const Access, access, target->effects->accesses) {
        bool is_temporary = has_item(target->private_variables, access->location.variable);
        EACH (const Node, element, temporaries)
            is_temporary |= get_expression_key(element) == get_expression_key(access->node);
        if (!is_memory_access(target->effects, access) || is_temporary)
            continue;
        double footprint = count_distinct_elements(evaluation, access) * access->type.size;
        if (isnan(footprint) || !is_arithmetic(access->node))
            return NAN;
        for (int is_store = 0; is_store < 2 && !access->is_conditional; is_store++) {
            const char *key = get_array_key(access, is_store);
            if (!g_hash_table_contains(footprints, key))
                g_hash_table_insert(footprints, (void *)key, g_new0(double, 1));
            double *largest = g_hash_table_lookup(footprints, key);
            bool is_needed =
                is_store
                    ? access->writes
                    : access->reads && !has_item(stored_elements, get_expression_key(access->node));
            if (is_needed && footprint > *largest)
                byte_count += footprint - *largest, *largest = footprint;
        }
        if (access->writes)
            add_unique(stored_elements, get_expression_key(access->node));
    }
    return byte_count;
}

Work count_work(const Target *target, const GArray *values) {
    Evaluation evaluation = {target->effects, values};
    Work work = {0}, unknown = {NAN, NAN};
    if (target->base.refusal || target->effects->unknown ||
        get_loop_depth(target->nest) > MAX_COUNTED_DEPTH ||
        target->effects->accesses->len > MAX_COUNTED_ACCESSES)
        return unknown;
    EACH (const Node, callee, target->effects->callees)
        EACH_NODE (node, callee)
            if (node->type.category == TYPE_REAL)
                return unknown;
    g_autoptr(GPtrArray) loops = g_ptr_array_new();
    count_operations(&evaluation, target->nest, loops, &work);
    work.byte_count = count_bytes(target, &evaluation);
    return work.operation_count + work.byte_count > 0 ? work : unknown;
}
