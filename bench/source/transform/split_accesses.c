#include "source/transform/split_accesses.h"
#include "source/dependence/effects.h"
#include "source/frontend/type_names.h"
#include "source/transform/phases.h"

static bool is_movable_element(const LoopNest *nest, const Access *access) {
    const Node *element = access->node;
    return element->kind == NODE_SUBSCRIPT && is_arithmetic(element) && element->is_exact &&
           !access->atomic && !access->is_conditional &&
           !is_local(nest->target->effects, access->location.variable) &&
           spell_element_type(nest->target, element);
}

/* Returns whether the statement's only side effect is its outermost assignment or declaration. */
static bool has_one_effect(const Node *statement) {
    const Node *first = get_child(statement, 0);
    if (statement->directives->len || statement->children->len != 1 || !statement->is_exact ||
        !(statement->kind == NODE_DECLARATION
              ? first->kind == NODE_VARIABLE && !(first->symbol->flags & SYMBOL_IS_REFERENCE)
              : statement->kind == NODE_STATEMENT && first->kind == NODE_BINARY &&
                    first->flags & NODE_ASSIGNS))
        return false;
    EACH_NODE (node, first)
        if (node->kind == NODE_STATEMENT_EXPRESSION || is_operation(node, OPERATOR_ADDRESS))
            return false;
    EACH (const Node, operand, first->children)
        if (!is_pure(operand))
            return false;
    return true;
}

static void split_loads(LoopNest *nest, const Node *statement, GHashTable *substitutions,
                        GPtrArray *statements) {
    const GPtrArray *accesses = get_effects(statement)->accesses;
    EACH (const Access, load, accesses) {
        bool is_direct = is_movable_element(nest, load) && !load->writes &&
                         !g_hash_table_contains(substitutions, load->node);
        EACH (const Access, other, accesses)
            is_direct = is_direct && (other == load || other->node->kind == NODE_NAME ||
                                      !(contains_node(load->node, other->node) ||
                                        contains_node(other->node, load->node)));
        if (!is_direct)
            continue;
        const Symbol *variable = create_temporary(nest, load->node, "in");
        add(statements, create_declaration(variable, load->node));
        EACH (const Access, other, accesses)
            if (!other->writes && other->node->is_exact &&
                get_expression_key(other->node) == get_expression_key(load->node))
                g_hash_table_insert(substitutions, (void *)other->node, create_name(variable));
    }
}

static void split_statement(LoopNest *nest, const Node *statement, GPtrArray *statements) {
    g_autoptr(GHashTable) substitutions = g_hash_table_new(NULL, NULL);
    const Node *assignment = get_child(statement, 0), *store = NULL;
    if (has_branches(statement))
        split_loads(nest, statement, substitutions, statements);
    bool loads = false;
    EACH (const Access, access, get_effects(statement)->accesses) {
        loads |= access->reads && access->node->kind != NODE_NAME &&
                 !g_hash_table_contains(substitutions, access->node);
        if (access->assignment == assignment && is_movable_element(nest, access))
            store = access->node;
    }
    const Symbol *value = store && loads ? create_temporary(nest, store, "new") : NULL;
    if (value) {
        add(statements, create_declaration(value, is_plain_assignment(assignment) ? NULL : store));
        g_hash_table_insert(substitutions, (void *)store, create_name(value));
    }
    add(statements, replace_nodes(statement, substitutions));
    if (value)
        add(statements, create_assignment(store, create_name(value)));
}

static const Node *split_body(LoopNest *nest, const Node *body) {
    g_autoptr(GPtrArray) original = list_statements(body);
    g_autoptr(GPtrArray) statements = g_ptr_array_new();
    EACH (const Node, statement, original) {
        const Loop *loop = statement->loop;
        /* Only a loop whose bounds are the same for all iterations is sure to be jammed. */
        if (loop && can_jam_loop(statement) && is_invariant(nest->target->effects, loop->start) &&
            is_invariant(nest->target->effects, loop->limit))
            add(statements, replace_node(statement, get_last_child(statement),
                                         split_body(nest, get_last_child(statement))));
        else if (has_one_effect(statement))
            split_statement(nest, statement, statements);
        else
            add(statements, statement);
    }
    return create_list(NODE_BLOCK, statements);
}

Preconditions validate_split_accesses(const LoopNest *nest, const Step *step) {
    (void)step;
    return nest->target->effects->unknown
               ? refuse_because(REFUSAL_UNSUPPORTED, "its effects are not known")
               : nest->target->analysis;
}

void apply_split_accesses(LoopNest *nest, const Step *step) {
    (void)step;
    set_launch_body(nest, split_body(nest, get_launch_body(nest)));
}
