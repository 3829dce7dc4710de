#include "source/dataflow/exposed_uses.h"
#include "source/ir/directive.h"

/* What the code does first with the variable, on every path that continues after it. */
typedef enum { FIRST_NOTHING, FIRST_DEFINES, FIRST_MAY_READ } FirstUse;

static FirstUse find_first_use(const Node *node, const Symbol *variable);

/* The children from `first` on may each run or not. */
static FirstUse scan_optional_children(const Node *node, guint first, const Symbol *variable) {
    guint defining_count = 0;
    for (guint i = first; i < node->children->len; i++) {
        FirstUse use = find_first_use(get_child(node, i), variable);
        if (use == FIRST_MAY_READ)
            return use;
        defining_count += use == FIRST_DEFINES;
    }
    bool has_two_branches = (node->kind == NODE_IF || node->kind == NODE_CONDITIONAL) &&
                            node->children->len == 3 && get_child(node, 0)->kind != NODE_VARIABLE &&
                            get_child(node, 0)->kind != NODE_DECLARATION;
    return has_two_branches && defining_count == 2 ? FIRST_DEFINES : FIRST_NOTHING;
}

static FirstUse find_first_use(const Node *node, const Symbol *variable) {
    if (!mentions_symbol(node, variable) ||
        find_listing_clause_in(node->directives, CLAUSE_PRIVATE, variable))
        return FIRST_NOTHING;
    if (is_plain_assignment(node) && get_variable(get_child(node, 0)) == variable)
        return find_first_use(get_child(node, 1), variable) == FIRST_MAY_READ ? FIRST_MAY_READ
                                                                              : FIRST_DEFINES;
    if (node->symbol == variable || node->kind == NODE_SWITCH || node->kind == NODE_LAMBDA ||
        node->kind == NODE_OPAQUE)
        return FIRST_MAY_READ;
    if (node->kind == NODE_WHILE || (node->kind == NODE_FOR && node->children->len < 4))
        return scan_optional_children(node, 0, variable);
    if (node->kind == NODE_SIZEOF)
        return FIRST_NOTHING;
    bool branches = node->kind == NODE_IF || node->kind == NODE_FOR ||
                    node->kind == NODE_CONDITIONAL || node->operation == OPERATOR_AND ||
                    node->operation == OPERATOR_OR;
    FirstUse result = FIRST_NOTHING;
    EACH (const Node, child, node->children) {
        if (branches && child_index)
            return scan_optional_children(node, 1, variable);
        FirstUse use = find_first_use(child, variable);
        /* The operands of an expression are not sequenced. */
        bool is_sequenced = branches || node->kind == NODE_BLOCK ||
                            node->kind == NODE_DECLARATION || node->operation == OPERATOR_COMMA;
        if (use == FIRST_MAY_READ || (use && is_sequenced))
            return use;
        result = MAX(result, use);
    }
    return result;
}

bool has_exposed_use(const Node *statement, const Symbol *variable) {
    return find_first_use(statement, variable) == FIRST_MAY_READ;
}
