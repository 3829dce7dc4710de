#include "source/dependence/strides.h"
#include "source/dependence/ranges.h"

const Polynomial *get_stride(const Effects *effects, const Polynomial *subscript,
                             const Loop *loop) {
    const Atom *index = get_index_atom(loop, false);
    g_autoptr(GPtrArray) atoms = list_atoms(subscript);
    EACH (const Atom, atom, atoms)
        if (atom != index && depends_on(effects, atom->node, loop->index))
            return NULL;
    return get_coefficient(subscript, index);
}

/* Returns whether `expression` loads from an address that depends on `index`. */
static bool is_indirect(const Effects *effects, const Node *expression, const Symbol *index) {
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    add(pending, expression);
    EACH (const Node, root, pending)
        EACH_NODE (node, root) {
            const Node *definition = g_hash_table_lookup(effects->definitions, get_variable(node));
            if (definition)
                add_unique(pending, definition);
            if (node->kind == NODE_SUBSCRIPT && depends_on(effects, node, index))
                return true;
        }
    return false;
}

/* An access without the loop's index can still move with it: by the start of an inner loop, as in
 * the rows of a sparse matrix, or by a variable that the loop changes. */
static Stride classify_implicit_stride(const Effects *effects, const Access *access,
                                       const Loop *loop) {
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    add(pending, access->node);
    EACH (const Node, root, pending)
        EACH_NODE (node, root) {
            const Symbol *variable = get_variable(node);
            const Node *value = g_hash_table_lookup(effects->definitions, variable);
            EACH (const Node, statement, access->loops)
                value = statement->loop->index == variable ? statement->loop->start : value;
            if (value && depends_on(effects, value, loop->index))
                return is_indirect(effects, value, loop->index) ? STRIDE_LONG : STRIDE_UNKNOWN;
            if (value)
                add_unique(pending, value);
            else if (variable && node->type.category == TYPE_INTEGER &&
                     may_modify_variable(get_effects(loop->statement), variable))
                return STRIDE_UNKNOWN;
        }
    return STRIDE_ZERO;
}

Stride classify_stride(const Effects *effects, const Access *access, const Loop *loop) {
    enum { MAX_SHORT_STRIDE = 4 };
    const Location *location = &access->location;
    if (location->base && depends_on(effects, location->base, loop->index))
        return STRIDE_LONG;
    if (!location->subscripts)
        return depends_on(effects, access->node, loop->index) ? STRIDE_UNKNOWN : STRIDE_ZERO;
    guint last = location->subscripts->len - 1;
    for (const Node *node = access->node; node && node->kind == NODE_MEMBER && last;
         node = get_child(node, 0))
        last--;
    EACH (const Polynomial, subscript, location->subscripts) {
        const Polynomial *stride = get_stride(effects, subscript, loop);
        gint64 element_count;
        if (!stride) {
            g_autoptr(GPtrArray) atoms = list_atoms(subscript);
            EACH (const Atom, atom, atoms)
                if (is_indirect(effects, atom->node, loop->index))
                    return STRIDE_LONG;
            return STRIDE_UNKNOWN;
        }
        if (stride->term_count)
            return subscript_index == last && is_constant(stride, &element_count) &&
                           ABS(element_count) <= MAX_SHORT_STRIDE / MAX(loop->step_value, 1)
                       ? STRIDE_SHORT
                       : STRIDE_LONG;
    }
    return classify_implicit_stride(effects, access, loop);
}

int score_adjacency(const Effects *effects, const Node *root, const Loop *loop) {
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
    EACH_NODE (node, root)
        g_hash_table_add(nodes, (void *)node);
    int score = 0;
    EACH (const Access, access, effects->accesses)
        if (is_memory_access(effects, access) && g_hash_table_contains(nodes, access->node)) {
            Stride stride = classify_stride(effects, access, loop);
            score +=
                (access->writes ? 3 : 2) * ((stride == STRIDE_SHORT) - (stride == STRIDE_LONG));
        }
    return score;
}
