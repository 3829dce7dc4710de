#include "source/dependence/integer_updates.h"
#include "source/dependence/updates.h"
#include "source/frontend/type_names.h"
#include "source/frontend/variance.h"

static bool is_standard_integer_type(const char *spelling) {
    g_autoptr(GPtrArray) words = split(spelling, " ");
    EACH (const char, word, words)
        if (!g_strv_contains(LIST("char", "short", "int", "long", "signed", "unsigned", "_Bool",
                                  "bool", "size_t", "ptrdiff_t", "int8_t", "int16_t", "int32_t",
                                  "int64_t", "uint8_t", "uint16_t", "uint32_t", "uint64_t"),
                             word))
            return false;
    return true;
}

static bool require_integer_operands(const Target *target, const Node *node,
                                     Preconditions *preconditions) {
    if (node->kind == NODE_CONSTANT && is_variant_macro(target, node->name))
        require_guard(
            preconditions,
            (Guard){GUARD_EXPRESSION, .expression = text("(0 * (%s) + 1) / 2 == 0", node->name)});
    if (node->operation >= OPERATOR_REMAINDER && node->operation <= OPERATOR_NOT_EQUAL &&
        !(node->flags & NODE_ASSIGNS))
        return true; /* these operators yield an integer, whatever their operands are */
    if (get_variable(node) || node->kind == NODE_SUBSCRIPT || node->kind == NODE_MEMBER ||
        node->kind == NODE_CALL || node->kind == NODE_CAST) {
        const char *type = get_variable(node) ? spell_variable_type(target, node->symbol)
                           : node->kind == NODE_SUBSCRIPT ? spell_element_type(target, node)
                                                          : NULL;
        type = type ? type : node->type.spelling;
        if (!is_standard_integer_type(type))
            require_guard(preconditions,
                          (Guard){GUARD_EXPRESSION, .expression = text("(%s)1 / 2 == 0", type)});
        return !strchr(type, '<');
    }
    EACH (const Node, operand, node->children)
        if (!(node->kind == NODE_CONDITIONAL && !operand_index) &&
            !require_integer_operands(target, operand, preconditions))
            return false;
    return true;
}

bool require_integer_updates(const Target *target, const Node *root, const Node *lvalue,
                             Preconditions *preconditions) {
    EACH_NODE (node, root)
        if (node->flags & NODE_ASSIGNS && match_update(node, lvalue) &&
            !require_integer_operands(target, node, preconditions))
            return false;
    return true;
}
