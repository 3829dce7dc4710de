#include "source/ir/host_value.h"

static bool has_operator(const HostValue *value, Operator operation) {
    return value->kind == VALUE_OPERATION && value->operation == operation;
}

/* Returns null if `value` is not simpler than it is. */
static const HostValue *fold_operation(const HostValue *value) {
    const HostValue *left = value->left, *right = value->right;
    if ((has_operator(value, OPERATOR_DEREFERENCE) && has_operator(left, OPERATOR_ADDRESS)) ||
        (has_operator(value, OPERATOR_ADDRESS) && has_operator(left, OPERATOR_DEREFERENCE)))
        return left->left;
    bool is_sum = value->operation == OPERATOR_ADD || value->operation == OPERATOR_SUBTRACT;
    if (!right || !is_sum || right->kind != VALUE_INTEGER || left->kind != VALUE_INTEGER)
        return NULL;
    return create_integer_value(left->integer +
                                (value->operation == OPERATOR_ADD ? 1 : -1) * right->integer);
}

const HostValue *intern_value(HostValue value) {
    static GHashTable *values;
    values = values ? values : g_hash_table_new(NULL, NULL);
    bool is_binary = value.kind == VALUE_OPERATION && value.operation <= OPERATOR_SHIFT_RIGHT;
    if ((value.kind >= VALUE_MEMBER && !value.left) || (is_binary && !value.right) ||
        (value.kind == VALUE_VARIABLE && !value.variable))
        return NULL;
    const HostValue *folded = value.kind == VALUE_OPERATION ? fold_operation(&value) : NULL;
    if (folded)
        return folded;
    value.name = text("%s", value.name ? value.name : "");
    const char *key =
        text("%d %p %p %p %d %" G_GINT64_FORMAT " %s", value.kind, (const void *)value.left,
             (const void *)value.right, (const void *)value.variable, value.operation,
             value.integer, value.name);
    if (!g_hash_table_contains(values, key))
        g_hash_table_insert(values, (void *)key, g_memdup2(&value, sizeof value));
    return g_hash_table_lookup(values, key);
}

const HostValue *create_integer_value(gint64 integer) {
    return intern_value((HostValue){VALUE_INTEGER, .integer = integer});
}

const HostValue *create_variable_value(const Symbol *variable) {
    return intern_value((HostValue){VALUE_VARIABLE, .variable = variable});
}

const HostValue *create_operation_value(Operator operation, const HostValue *left,
                                        const HostValue *right) {
    return intern_value((HostValue){VALUE_OPERATION, left, right, .operation = operation});
}

const HostValue *create_member_value(const HostValue *object, const char *name, bool is_arrow) {
    return intern_value(
        (HostValue){VALUE_MEMBER,
                    is_arrow ? create_operation_value(OPERATOR_DEREFERENCE, object, NULL) : object,
                    .name = name});
}

const Node *get_method_object(const Node *call, const char *name) {
    const Node *callee = get_child(call, 0);
    int flags = SYMBOL_IS_LIBRARY | SYMBOL_IS_METHOD;
    if (call->kind != NODE_CALL || !call->symbol || (call->symbol->flags & flags) != flags ||
        !equal(call->symbol->name, name) || !callee)
        return NULL;
    return callee->kind == NODE_MEMBER && callee->symbol == call->symbol ? get_child(callee, 0)
                                                                         : callee;
}

static const HostValue *convert_member(const Node *object, const char *name) {
    return object ? create_member_value(convert_to_value(object), name,
                                        object->type.category != TYPE_OTHER)
                  : NULL;
}

/* The spelling of a type has this build's macros and array sizes expanded. */
static bool is_printable_cast(const Node *cast, const Node *operand) {
    if (!cast->file ||
        file_has_expansion(
            cast->file, (Span){cast->span.begin, MAX(operand->span.begin, cast->span.begin + 1)}))
        return false;
    return cast->type.category == operand->type.category &&
           (cast->type.category == TYPE_INTEGER ||
            (cast->type.category == TYPE_POINTER && !strchr(cast->type.spelling, '[') &&
             !strstr(cast->type.spelling, "void")));
}

const HostValue *convert_to_value(const Node *expression) {
    const Node *first = get_child(expression, 0), *last = get_last_child(expression);
    Operator operation = expression->flags & NODE_ASSIGNS ? OPERATOR_NONE : expression->operation;
    if (expression->flags & NODE_IS_VOLATILE)
        return NULL;
    switch (expression->kind) {
    case NODE_LITERAL:
        return expression->flags & NODE_HAS_VALUE && equal(expression->type.spelling, "int")
                   ? create_integer_value(expression->value)
                   : NULL;
    case NODE_CONSTANT:
        return intern_value((HostValue){VALUE_CONSTANT, .name = expression->name});
    case NODE_NAME:
        return create_variable_value(expression->symbol);
    case NODE_MEMBER:
        return expression->symbol && expression->symbol->kind == SYMBOL_FIELD
                   ? convert_member(first, expression->symbol->name)
                   : NULL;
    case NODE_CALL:
        return get_method_object(expression, "data")
                   ? convert_member(get_method_object(expression, "data"), "data()")
                   : convert_member(get_method_object(expression, "size"), "size()");
    case NODE_CAST:
        return last && is_printable_cast(expression, last)
                   ? intern_value((HostValue){VALUE_CAST, convert_to_value(last),
                                              .name = expression->type.spelling})
                   : NULL;
    case NODE_UNARY:
        return operation == OPERATOR_ADDRESS || operation == OPERATOR_DEREFERENCE
                   ? create_operation_value(operation, convert_to_value(first), NULL)
                   : NULL;
    case NODE_BINARY:
        return operation && operation <= OPERATOR_SHIFT_RIGHT &&
                       expression->type.category == TYPE_INTEGER
                   ? create_operation_value(operation, convert_to_value(first),
                                            convert_to_value(last))
                   : NULL;
    default:
        return NULL;
    }
}

bool may_trap(const HostValue *value) {
    return value &&
           (has_operator(value, OPERATOR_DEREFERENCE) ||
            ((has_operator(value, OPERATOR_DIVIDE) || has_operator(value, OPERATOR_REMAINDER)) &&
             value->right->kind != VALUE_INTEGER) ||
            may_trap(value->left) || may_trap(value->right));
}

/* Returns `value` without the integers that it adds, which go to `offset`; null for an integer. */
static const HostValue *split_offset(const HostValue *value, gint64 *offset) {
    if (value->kind == VALUE_INTEGER) {
        *offset += value->integer;
        return NULL;
    }
    int sign = has_operator(value, OPERATOR_ADD) - has_operator(value, OPERATOR_SUBTRACT);
    if (!sign || value->right->kind != VALUE_INTEGER)
        return value;
    *offset += sign * value->right->integer;
    return split_offset(value->left, offset);
}

bool section_contains(Section outer, Section inner) {
    if (!outer.length || !inner.length)
        return !outer.length;
    gint64 outer_lower = 0, inner_lower = 0, outer_length = 0, inner_length = 0;
    return split_offset(outer.lower, &outer_lower) == split_offset(inner.lower, &inner_lower) &&
           split_offset(outer.length, &outer_length) == split_offset(inner.length, &inner_length) &&
           outer_lower <= inner_lower && outer_lower + outer_length >= inner_lower + inner_length;
}
