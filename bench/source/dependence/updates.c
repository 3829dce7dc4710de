#include "source/dependence/updates.h"
#include "source/dependence/effects.h"
#include "source/dependence/host_values.h"
#include "source/dependence/library.h"

static bool are_equal(const Node *a, const Node *b) {
    return a && b && get_expression_key(a) == get_expression_key(b);
}

/* An integer that is updated with a real is truncated each time, which does not commute. */
static bool is_operand(const Node *value, const Node *lvalue) {
    if (!value || (lvalue->type.category == TYPE_INTEGER && value->type.category != TYPE_INTEGER))
        return false;
    EACH_NODE (node, value)
        if (node->kind == lvalue->kind && are_equal(node, lvalue))
            return false;
    return true;
}

bool is_logical_operator(Operator operation) {
    return operation == OPERATOR_AND || operation == OPERATOR_OR;
}

/* Returns whether `expression` may be evaluated where the source would have skipped it. */
static bool can_speculate(const Node *expression) {
    return is_pure(expression) && !reads_memory(expression) && !may_divide_by_zero(expression) &&
           !get_effects(expression)->callees->len;
}

/* A bool saturates, so only its logical and bitwise updates commute. */
static Operator normalize_operator(Operator operation, const Node *lvalue) {
    bool is_logical = is_logical_operator(operation);
    bool is_bitwise = operation == OPERATOR_BIT_AND || operation == OPERATOR_BIT_OR;
    if (lvalue->type.size == 1 && !is_logical && !is_bitwise)
        return OPERATOR_NONE;
    if (operation == OPERATOR_SUBTRACT || operation == OPERATOR_INCREMENT ||
        operation == OPERATOR_DECREMENT)
        return OPERATOR_ADD;
    return is_logical || is_bitwise || operation == OPERATOR_ADD ||
                   operation == OPERATOR_MULTIPLY || operation == OPERATOR_BIT_XOR
               ? operation
               : OPERATOR_NONE;
}

/* An extremum commutes only if storing the value does not change it. */
static bool fits_type(const Node *value, const Node *lvalue) {
    return value->type.size <= lvalue->type.size &&
           value->type.is_unsigned == lvalue->type.is_unsigned;
}

/* Matches `condition ? chosen : other`, where one of the two is `lvalue`. */
static Operator match_selection(const Node *condition, const Node *chosen, const Node *other,
                                const Node *lvalue) {
    bool is_less =
        is_operation(condition, OPERATOR_LESS) || is_operation(condition, OPERATOR_LESS_EQUAL);
    if (!is_less && !is_operation(condition, OPERATOR_GREATER) &&
        !is_operation(condition, OPERATOR_GREATER_EQUAL))
        return OPERATOR_NONE;
    const Node *value = are_equal(chosen, lvalue)  ? other
                        : are_equal(other, lvalue) ? chosen
                                                   : NULL;
    bool chooses_left = are_equal(get_child(condition, 0), chosen);
    if (!is_operand(value, lvalue) || !is_pure(value) || !fits_type(value, lvalue) ||
        !are_equal(get_child(condition, !chooses_left), chosen) ||
        !are_equal(get_child(condition, chooses_left), other))
        return OPERATOR_NONE;
    return is_less == chooses_left ? OPERATOR_MINIMUM : OPERATOR_MAXIMUM;
}

static Operator match_value(const Node *value, const Node *lvalue) {
    guint count = value->children->len;
    if (value->kind == NODE_CONDITIONAL && count == 3)
        return match_selection(get_child(value, 0), get_child(value, 1), get_child(value, 2),
                               lvalue);
    Operator operation = OPERATOR_NONE;
    if (value->kind == NODE_CALL && value->value == 2 &&
        value->type.category == lvalue->type.category)
        operation = get_extremum_operator(value->symbol);
    else if (value->kind == NODE_BINARY && !(value->flags & NODE_ASSIGNS))
        operation = normalize_operator(value->operation, lvalue);
    if (!operation)
        return OPERATOR_NONE;
    const Node *left = get_child(value, count - 2), *right = get_child(value, count - 1);
    bool is_left = are_equal(left, lvalue) ||
                   (value->kind == NODE_BINARY && match_value(left, lvalue) == operation);
    /* The right operand of && and || runs only for some values of the left one. */
    bool is_safe = !is_logical_operator(operation) || can_speculate(right);
    return is_safe && ((is_left && is_operand(right, lvalue)) ||
                       (are_equal(right, lvalue) && is_operand(left, lvalue) &&
                        value->operation != OPERATOR_SUBTRACT))
               ? operation
               : OPERATOR_NONE;
}

Operator match_update(const Node *node, const Node *lvalue) {
    const Node *operand = get_child(node, 1);
    if (node->kind == NODE_IF && node->children->len == 2) {
        const Node *statement = operand->kind == NODE_BLOCK && operand->children->len == 1
                                    ? get_child(operand, 0)
                                    : operand;
        const Node *assignment = statement->kind == NODE_STATEMENT ? get_child(statement, 0) : NULL;
        return is_plain_assignment(assignment) && are_equal(get_child(assignment, 0), lvalue)
                   ? match_selection(get_child(node, 0), get_child(assignment, 1), lvalue, lvalue)
                   : OPERATOR_NONE;
    }
    if (!(node->flags & NODE_ASSIGNS) || !are_equal(get_child(node, 0), lvalue))
        return OPERATOR_NONE;
    if (is_plain_assignment(node))
        return match_value(operand, lvalue);
    return !operand || is_operand(operand, lvalue) ? normalize_operator(node->operation, lvalue)
                                                   : OPERATOR_NONE;
}

static bool collect_operators(const Node *node, const Node *name, Operator *common) {
    Operator operation = node->kind == NODE_STATEMENT ? match_update(get_child(node, 0), name)
                         : node->kind == NODE_IF      ? match_update(node, name)
                                                      : OPERATOR_NONE;
    if (operation) {
        bool agrees = !*common || *common == operation;
        *common = operation;
        return agrees;
    }
    /* The last statement of a statement expression is its value. */
    if (node->kind == NODE_STATEMENT_EXPRESSION && node->type.category != TYPE_VOID)
        return false;
    EACH (const Node, child, node->children)
        if (mentions_symbol(child, name->symbol) && !collect_operators(child, name, common))
            return false;
    return node->symbol != name->symbol;
}

Operator match_reduction(const Node *root, const Symbol *variable) {
    Operator operation = OPERATOR_NONE;
    const Node *name = create_name(variable);
    return is_arithmetic(name) && collect_operators(root, name, &operation) ? operation
                                                                            : OPERATOR_NONE;
}
