#include "source/codegen/value_printer.h"
#include "source/ir/directive.h"

static const char *print_value_operand(const HostValue *value) {
    return value->kind >= VALUE_OPERATION || value->integer < 0 ? text("(%s)", print_value(value))
                                                                : print_value(value);
}

/* A product needs no parentheses in a sum, and neither does a left operand of its own kind. */
static const char *print_binary_operand(const HostValue *parent, const HostValue *operand) {
    bool is_sum = parent->operation <= OPERATOR_SUBTRACT,
         is_product = operand->operation == OPERATOR_MULTIPLY;
    return operand->kind == VALUE_CAST || (is_sum && is_product) ||
                   (operand == parent->left && operand != parent->right &&
                    operand->operation == parent->operation)
               ? print_value(operand)
               : print_value_operand(operand);
}

const char *print_value(const HostValue *value) {
    switch (value->kind) {
    case VALUE_INTEGER:
        return text("%" G_GINT64_FORMAT, value->integer);
    case VALUE_CONSTANT:
        return value->name;
    case VALUE_VARIABLE:
        return value->variable->name;
    case VALUE_MEMBER:
        return value->left->operation == OPERATOR_DEREFERENCE
                   ? text("%s->%s", print_value_operand(value->left->left), value->name)
                   : text("%s.%s", print_value_operand(value->left), value->name);
    case VALUE_CAST:
        return text("(%s)%s", value->name, print_value_operand(value->left));
    default:
        return value->right ? text("%s %s %s", print_binary_operand(value, value->left),
                                   get_operator_spelling(value->operation),
                                   print_binary_operand(value, value->right))
                            : text("%s%s", get_operator_spelling(value->operation),
                                   print_value_operand(value->left));
    }
}

const char *print_section(Section section) {
    return section.length ? text("%s[%s : %s]", print_value_operand(section.pointer),
                                 print_value(section.lower), print_value(section.length))
                          : print_value(section.pointer);
}

const char *print_section_bytes(Section section) {
    const char *pointer = print_value_operand(section.pointer);
    return section.length
               ? text("(double)%s * sizeof *%s", print_value_operand(section.length), pointer)
               : text("(double)sizeof %s", pointer);
}

static const char *print_boundary(Section section, bool is_end) {
    const char *pointer = print_value_operand(section.pointer);
    if (!section.length)
        return text(is_end ? "(uintptr_t)(&%s + 1)" : "(uintptr_t)&%s", pointer);
    bool has_lower = section.lower != create_integer_value(0);
    return !has_lower && !is_end
               ? text("(uintptr_t)%s", pointer)
               : text("(uintptr_t)(%s%s%s)", pointer,
                      has_lower ? text(" + %s", print_value_operand(section.lower)) : "",
                      is_end ? text(" + %s", print_value_operand(section.length)) : "");
}

const char *print_disjoint_sections(Section a, Section b) {
    return text("(%s <= %s || %s <= %s)", print_boundary(a, true), print_boundary(b, false),
                print_boundary(b, true), print_boundary(a, false));
}
