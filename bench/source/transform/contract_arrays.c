#include "source/transform/contract_arrays.h"
#include "source/dataflow/temporary_arrays.h"

Preconditions validate_contract_arrays(const LoopNest *nest, const Step *step) {
    (void)step;
    g_autoptr(GPtrArray) elements = list_temporary_elements(nest->target);
    return elements->len ? (Preconditions){0}
                         : refuse_because(REFUSAL_UNPROFITABLE, "it has no temporary array");
}

void apply_contract_arrays(LoopNest *nest, const Step *step) {
    (void)step;
    g_autoptr(GPtrArray) elements = list_temporary_elements(nest->target);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GHashTable) substitutions = g_hash_table_new(NULL, NULL);
    Node *body = derive_node(get_launch_body(nest));
    EACH (const Node, element, elements) {
        const Symbol *variable = create_temporary(nest, element, "new");
        EACH_NODE (node, get_launch_body(nest))
            if (node->kind == NODE_SUBSCRIPT &&
                get_expression_key(node) == get_expression_key(element))
                g_hash_table_insert(substitutions, (void *)node, create_name(variable));
        g_ptr_array_insert(body->children, (int)element_index, create_declaration(variable, NULL));
        add(names, get_base_name(element));
    }
    set_launch_body(nest, replace_nodes(body, substitutions));
    nest->launch.edge_body = get_launch_body(nest);
    note_change(nest,
                text("nothing is stored in %s, which nothing else reads", join(names, " or ")));
}
