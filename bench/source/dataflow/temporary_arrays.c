#include "source/dataflow/temporary_arrays.h"
#include "source/dataflow/derived_targets.h"
#include "source/dependence/aliases.h"
#include "source/dependence/library.h"
#include "source/frontend/type_names.h"

/* Returns whether host code under `node` does more with `array` than to free it or to test it. */
static bool has_host_use(const Target *target, const Node *node, const Symbol *array) {
    /* An operand that ends earlier is the size of an array type, which is evaluated. */
    const Node *operand = node->kind == NODE_SIZEOF ? get_last_child(node) : NULL;
    if ((operand && operand->is_exact && operand->span.end == node->span.end) ||
        (node->file == target->file && span_contains(target->span, node->span)))
        return false;
    bool only_uses_address = (node->kind == NODE_CALL && is_deallocator(node->symbol)) ||
                             is_operation(node, OPERATOR_NOT) ||
                             is_operation(node, OPERATOR_EQUAL) ||
                             is_operation(node, OPERATOR_NOT_EQUAL);
    EACH (const Node, child, node->children)
        if (!(only_uses_address && get_variable(child) == array) &&
            has_host_use(target, child, array))
            return true;
    return get_variable(node) == array;
}

/* A clause may name the array only as an item that is not copied to the host. */
static bool has_clause_use(const Target *target, const Symbol *array) {
    EACH (const Directive, directive, target->file->directives) {
        int use_count = 0;
        if (!directive->identifiers || !span_contains(target->function->span, directive->span))
            continue;
        EACH (const char, name, directive->identifiers)
            use_count += name == array->name;
        EACH (const Clause, clause, directive->clauses)
            EACH (const ListItem, item, clause->items)
                use_count -= clause->kind == CLAUSE_MAP && !clause->copies_to_host &&
                             item->name == array->name;
        if (use_count)
            return true;
    }
    return false;
}

static bool is_only_element(const Node *body, const Node *element, const Symbol *array) {
    int other_use_count = 0;
    EACH_NODE (node, body) {
        other_use_count += (get_variable(node) == array) -
                           (node->kind == NODE_SUBSCRIPT && node->is_exact &&
                            get_expression_key(node) == get_expression_key(element));
        if (is_operation(node, OPERATOR_ADDRESS) && mentions_symbol(node, array))
            return false;
        /* A Loop describes its source's header, which must therefore keep its operands. */
        for (guint i = 0; node->loop && i < 3; i++)
            if (mentions_symbol(get_child(node, i), array))
                return false;
    }
    return !other_use_count;
}

static bool has_fixed_subscripts(const Target *target, const Node *element, const Symbol *array) {
    EACH_NODE (node, element) {
        const Symbol *variable = get_variable(node);
        bool is_index = false;
        EACH (const Loop, loop, target->loops)
            is_index |= loop->index == variable;
        if (variable && variable != array && !is_index && !is_invariant(target->effects, node))
            return false;
    }
    for (; element->kind == NODE_SUBSCRIPT; element = get_child(element, 0))
        if (reads_memory(get_child(element, 1)) || !is_pure(get_child(element, 1)) ||
            (get_child(element, 0)->kind == NODE_SUBSCRIPT &&
             get_child(element, 0)->type.category != TYPE_ARRAY))
            return false;
    return get_variable(element) == array;
}

GPtrArray *list_temporary_elements(const Target *target) {
    GPtrArray *elements = g_ptr_array_new();
    const Node *body = target->members ? get_nest_body(target, target->parallel_depth) : NULL;
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    for (guint i = 0; body && i < target->effects->accesses->len; i++) {
        const Access *access = target->effects->accesses->pdata[i];
        const Symbol *array = get_variable(access->location.base);
        if (!array || !is_memory_access(target->effects, access) || has_item(seen, array))
            continue;
        add(seen, array);
        bool is_statement = false;
        EACH (const Node, statement, body->children)
            is_statement |=
                statement->kind == NODE_STATEMENT && get_child(statement, 0) == access->assignment;
        /* The attribute `cleanup` passes the array to a function. */
        if (is_statement && !(array->flags & SYMBOL_HAS_ATTRIBUTES) && !access->reads &&
            is_arithmetic(access->node) && spell_element_type(target, access->node) &&
            is_function_owned_array(target, array) &&
            has_fixed_subscripts(target, access->node, array) &&
            is_only_element(body, access->node, array) &&
            !has_host_use(target, target->function, array) && !has_clause_use(target, array))
            add(elements, access->node);
    }
    return elements;
}
