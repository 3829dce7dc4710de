#include "source/dependence/locations.h"

typedef struct {
    const Effects *effects;
    GHashTable *arguments; /* the Polynomial of each parameter, inside an inlined function */
    GPtrArray **wrapping;  /* receives the values that may wrap; or null */
    int depth;
} Translation;

enum { MAX_SUBSTITUTION_DEPTH = 8 };

static const Polynomial *translate_expression(Translation translation, const Node *node);

static const Polynomial *note_wrapping(GPtrArray **wrapping, const Polynomial *value) {
    if (value && wrapping)
        add(*wrapping = *wrapping ? *wrapping : g_ptr_array_new(), value);
    return value;
}

/* Signed overflow is undefined, and arithmetic modulo 2^64 agrees with that on addresses. */
static const Polynomial *convert_to_type(Translation translation, const Node *node, Type type) {
    bool may_wrap =
        type.size == 4 && (type.is_unsigned != node->type.is_unsigned || node->type.size > 4);
    if (type.category != TYPE_INTEGER || node->type.category != TYPE_INTEGER || type.size < 4)
        return NULL;
    return note_wrapping(may_wrap ? translation.wrapping : NULL,
                         translate_expression(translation, node));
}

static const Polynomial *inline_call(Translation translation, const Node *call) {
    const Node *function = call->symbol ? call->symbol->definition : NULL;
    const Node *body = function ? get_last_child(function) : NULL;
    if (!body || body->children->len != 1 || get_child(body, 0)->kind != NODE_RETURN ||
        !get_child(body, 0)->children->len || call->value + 1 != function->children->len ||
        call->value > call->children->len || call->symbol->flags & SYMBOL_IS_METHOD)
        return NULL;
    g_autoptr(GHashTable) arguments = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < call->value; i++) {
        const Node *parameter = get_child(function, i),
                   *argument = get_child(call, call->children->len - (guint)call->value + i);
        g_hash_table_insert(arguments, (void *)parameter->symbol,
                            (void *)convert_to_type(translation, argument, parameter->type));
    }
    translation.arguments = arguments;
    return convert_to_type(translation, get_child(get_child(body, 0), 0), call->type);
}

static const Polynomial *translate_arithmetic(Translation translation, const Node *node) {
    const Node *left = get_child(node, 0), *right = get_child(node, 1);
    if (node->flags & NODE_ASSIGNS || left->type.category != TYPE_INTEGER)
        return NULL;
    switch (node->operation) {
    case OPERATOR_PLUS:
    case OPERATOR_NEGATE:
        return scale_polynomial(translate_expression(translation, left),
                                node->operation == OPERATOR_PLUS ? 1 : -1);
    case OPERATOR_ADD:
    case OPERATOR_SUBTRACT:
        return add_polynomials(translate_expression(translation, left),
                               node->operation == OPERATOR_ADD ? 1 : -1,
                               translate_expression(translation, right));
    case OPERATOR_MULTIPLY:
        return multiply_polynomials(translate_expression(translation, left),
                                    translate_expression(translation, right));
    case OPERATOR_SHIFT_LEFT:
        return right->kind == NODE_LITERAL && right->value >= 0 && right->value < 31
                   ? scale_polynomial(translate_expression(translation, left), 1 << right->value)
                   : NULL;
    default:
        return NULL;
    }
}

static const Polynomial *translate_structure(Translation translation, const Node *node) {
    const Node *definition = g_hash_table_lookup(translation.effects->definitions, node->symbol);
    if (node->type.category != TYPE_INTEGER)
        return NULL;
    if (node->kind == NODE_LITERAL)
        return node->flags & NODE_HAS_VALUE ? create_constant(node->value) : NULL;
    if (node->kind == NODE_NAME && translation.arguments)
        return g_hash_table_lookup(translation.arguments, node->symbol);
    if (node->kind == NODE_CAST && node->children->len)
        return convert_to_type(translation, get_last_child(node), node->type);
    if ((node->kind == NODE_NAME || node->kind == NODE_CALL) &&
        translation.depth++ < MAX_SUBSTITUTION_DEPTH)
        return node->kind == NODE_CALL ? inline_call(translation, node)
               : definition && !reads_memory(definition)
                   ? convert_to_type(translation, definition, node->type)
                   : NULL;
    if (node->kind != NODE_BINARY && node->kind != NODE_UNARY)
        return NULL;
    GPtrArray **wrapping = translation.wrapping;
    bool may_wrap = node->type.is_unsigned && node->type.size == 4;
    translation.wrapping = may_wrap ? NULL : wrapping; /* the outermost value is what counts */
    return note_wrapping(may_wrap ? wrapping : NULL, translate_arithmetic(translation, node));
}

static const Polynomial *translate_expression(Translation translation, const Node *node) {
    const Polynomial *value = translate_structure(translation, node);
    /* Inside an inlined function, an atom would name the function's own parameters. */
    if (value || (translation.arguments && node->kind != NODE_CONSTANT))
        return value;
    return create_monomial(intern_atom(node, false));
}

const Polynomial *convert_to_polynomial(const Effects *effects, const Node *expression) {
    return translate_expression((Translation){effects}, expression);
}

static Location append_subscript(Location location, gint64 value) {
    if (location.subscripts && !location.ends_in_union)
        add(location.subscripts, create_constant(value));
    return location;
}

static Location forget_subscripts(Location location) {
    location.subscripts = NULL;
    return location;
}

/* Programs use a[0][i * n + j] to reach the other rows too. */
static bool may_leave_first_row(const GPtrArray *subscripts) {
    gint64 row;
    int variable_term_count = 0;
    EACH_TERM (term, (const Polynomial *)subscripts->pdata[subscripts->len - 1])
        variable_term_count += term->degree > 0;
    return variable_term_count > 1 && subscripts->len > 1 &&
           is_constant(subscripts->pdata[subscripts->len - 2], &row) && !row;
}

/* Locates `left[right]`, `left + right` or `left - right`. */
static Location locate_offset(const Effects *effects, const Node *node) {
    bool is_commuted = get_child(node, 0)->type.category == TYPE_INTEGER;
    Location location = locate_pointee(effects, get_child(node, is_commuted));
    if (!location.subscripts || location.ends_in_union)
        return location;
    void **last = &location.subscripts->pdata[location.subscripts->len - 1];
    *last = (void *)add_polynomials(
        *last, node->operation == OPERATOR_SUBTRACT ? -1 : 1,
        translate_expression((Translation){effects, NULL, &location.wrapping},
                             get_child(node, !is_commuted)));
    return *last && !may_leave_first_row(location.subscripts) ? location
                                                              : forget_subscripts(location);
}

static bool is_pointer_or_array(const Node *node) {
    return node && (node->type.category == TYPE_POINTER || node->type.category == TYPE_ARRAY);
}

Location locate_pointee(const Effects *effects, const Node *pointer) {
    const Node *operand = get_last_child(pointer),
               *definition = g_hash_table_lookup(effects->definitions, get_variable(pointer));
    if (pointer->type.category == TYPE_ARRAY) {
        Location array = locate_lvalue(effects, pointer);
        const char *extent = strchr(pointer->type.spelling, '[');
        array.is_unbounded |= pointer->symbol && pointer->symbol->kind == SYMBOL_FIELD && extent &&
                              strtol(extent + 1, NULL, 10) < 2;
        return append_subscript(array, 0);
    }
    if (is_operation(pointer, OPERATOR_ADD) || is_operation(pointer, OPERATOR_SUBTRACT))
        return locate_offset(effects, pointer);
    if (is_operation(pointer, OPERATOR_ADDRESS)) {
        /* Programs use &a[0][0] and &s.first to reach the whole object. */
        Location location = locate_lvalue(effects, operand);
        return operand->kind == NODE_SUBSCRIPT && location.subscripts &&
                       location.subscripts->len == 1
                   ? location
                   : forget_subscripts(location);
    }
    if (pointer->kind == NODE_CAST && is_pointer_or_array(operand))
        return forget_subscripts(locate_pointee(effects, operand));
    if (is_pointer_or_array(definition)) {
        Location location = locate_pointee(effects, definition);
        return strstr(pointer->type.spelling, "void") || strstr(definition->type.spelling, "void")
                   ? forget_subscripts(location)
                   : location;
    }
    return append_subscript((Location){NULL, pointer, g_ptr_array_new()}, 0);
}

Location locate_lvalue(const Effects *effects, const Node *lvalue) {
    const Symbol *symbol = lvalue->symbol;
    const Node *operand = get_child(lvalue, 0);
    bool is_reference = symbol && symbol->flags & SYMBOL_IS_REFERENCE;
    if (lvalue->kind == NODE_SUBSCRIPT)
        return locate_offset(effects, lvalue);
    if (is_operation(lvalue, OPERATOR_DEREFERENCE))
        return locate_pointee(effects, operand);
    if (get_variable(lvalue) && is_reference) {
        const Node *referent = g_hash_table_lookup(effects->definitions, symbol);
        if (referent)
            return locate_lvalue(effects, referent);
        return is_local(effects, symbol) && !(symbol->flags & SYMBOL_IS_PARAMETER)
                   ? (Location){0}
                   : (Location){NULL, lvalue, g_ptr_array_new(), .is_referent = true};
    }
    if (get_variable(lvalue) ||
        (lvalue->kind == NODE_MEMBER && symbol && symbol->kind == SYMBOL_VARIABLE))
        return is_reference ? (Location){0} : (Location){symbol, lvalue, g_ptr_array_new()};
    if (lvalue->kind != NODE_MEMBER || !operand || is_reference)
        return (Location){0};
    Location object = operand->type.category == TYPE_OTHER ? locate_lvalue(effects, operand)
                                                           : locate_pointee(effects, operand);
    object.ends_in_union |= !symbol || symbol->flags & SYMBOL_SHARES_STORAGE;
    return append_subscript(object, symbol ? g_str_hash(symbol->name) : 0);
}

bool have_same_base(const Location *a, const Location *b) {
    return a->base && b->base && a->variable == b->variable && a->is_referent == b->is_referent &&
           (a->variable || get_expression_key(a->base) == get_expression_key(b->base));
}
