/* An expression of host code that can be carried from one function's names to another's: a pointer,
 * or a bound of an array section. Equal expressions are the same object. Every function returns
 * null for a null operand. */
#ifndef HOST_VALUE_H
#define HOST_VALUE_H

#include "source/ir/node.h"

typedef enum {
    VALUE_INTEGER,
    VALUE_CONSTANT, /* the macro `name` */
    VALUE_VARIABLE,
    VALUE_MEMBER,    /* `name` of the object `left`; "data()" and "size()" count as members */
    VALUE_OPERATION, /* unary if `right` is null */
    VALUE_CAST,      /* of `left` to the type `name` */
} HostValueKind;

typedef struct HostValue HostValue;
struct HostValue {
    HostValueKind kind;
    const HostValue *left, *right;
    const char *name;
    const Symbol *variable;
    Operator operation;
    gint64 integer;
};

/* The elements pointer[lower] up to pointer[lower + length]. A whole variable has no bounds. */
typedef struct {
    const HostValue *pointer, *lower, *length;
} Section;

/* Folds integers, `*&x` and `&*x`. */
const HostValue *intern_value(HostValue value);

const HostValue *create_integer_value(gint64 integer);
const HostValue *create_variable_value(const Symbol *variable);
const HostValue *create_operation_value(Operator operation, const HostValue *left,
                                        const HostValue *right);
const HostValue *create_member_value(const HostValue *object, const char *name, bool is_arrow);

/* Returns null unless `expression` is made of the kinds above. */
const HostValue *convert_to_value(const Node *expression);

/* Returns the object of a call of a library's method `name`; or null. */
const Node *get_method_object(const Node *call, const char *name);

/* Returns whether `value` has a dereference or a division. */
bool may_trap(const HostValue *value);

/* Returns whether `outer` has every element of `inner`, given that their pointers are equal. */
bool section_contains(Section outer, Section inner);

#endif
