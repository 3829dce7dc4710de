#include "source/frontend/loop_parser.h"

static bool parse_initialization(const Node *node, Loop *loop) {
    const Node *first = get_child(node, 0);
    if (node->kind == NODE_DECLARATION && node->children->len == 1 && first->kind == NODE_VARIABLE)
        *loop = (Loop){first->symbol, true, get_initializer(first)};
    else if (is_plain_assignment(node))
        *loop = (Loop){get_variable(first), false, get_child(node, 1)};
    return loop->index && loop->start && loop->start->kind != NODE_INITIALIZER_LIST &&
           loop->index->kind == SYMBOL_VARIABLE && !(loop->index->flags & SYMBOL_IS_REFERENCE);
}

static bool is_index(const Node *node, const Loop *loop) {
    return get_variable(node) == loop->index;
}

static bool parse_increment(const Node *node, Loop *loop) {
    const Node *step = get_child(node, 1);
    Operator operation = node->operation;
    if (!(node->flags & NODE_ASSIGNS) || !is_index(get_child(node, 0), loop))
        return false;
    if (operation == OPERATOR_ASSIGN) {
        bool is_commuted = is_operation(step, OPERATOR_ADD) && is_index(get_child(step, 1), loop);
        if (step->flags & NODE_ASSIGNS || !is_index(get_child(step, is_commuted), loop))
            return false;
        operation = step->operation, step = get_child(step, !is_commuted);
    }
    loop->is_descending = operation == OPERATOR_DECREMENT || operation == OPERATOR_SUBTRACT;
    if (!loop->is_descending && operation != OPERATOR_INCREMENT && operation != OPERATOR_ADD)
        return false;
    if (is_operation(step, OPERATOR_NEGATE) && get_child(step, 0)->kind == NODE_LITERAL)
        loop->is_descending = !loop->is_descending, step = get_child(step, 0);
    if (!step || step->kind == NODE_LITERAL) {
        loop->step_value = step ? step->value : 1;
        return loop->step_value > 0 && loop->step_value <= G_MAXINT;
    }
    loop->step = step;
    return step->type.category != TYPE_REAL && !mentions_symbol(step, loop->index);
}

static bool parse_condition(const Node *node, Loop *loop) {
    if (node->kind != NODE_BINARY || node->flags & NODE_ASSIGNS)
        return false;
    Operator operation = node->operation;
    bool is_commuted = !is_index(get_child(node, 0), loop),
         is_less = operation == OPERATOR_LESS || operation == OPERATOR_LESS_EQUAL,
         is_greater = operation == OPERATOR_GREATER || operation == OPERATOR_GREATER_EQUAL;
    loop->limit = get_child(node, !is_commuted);
    loop->is_inclusive = operation == OPERATOR_LESS_EQUAL || operation == OPERATOR_GREATER_EQUAL;
    /* A narrow or unsigned index may reach its limit by wrapping. */
    bool cannot_wrap = !loop->index->type.is_unsigned && loop->index->type.size >= (int)sizeof(int);
    /* So may a negative one that the comparison converts to unsigned. */
    cannot_wrap &= !loop->limit->type.is_unsigned || loop->start->kind == NODE_LITERAL;
    return is_index(get_child(node, is_commuted), loop) &&
           !mentions_symbol(loop->limit, loop->index) &&
           (operation == OPERATOR_NOT_EQUAL      ? loop->step_value == 1 && cannot_wrap
            : is_commuted != loop->is_descending ? is_greater
                                                 : is_less);
}

static bool may_modify_index(const Node *body, const Symbol *index) {
    EACH_NODE (node, body) {
        bool binds = node->kind == NODE_VARIABLE && node->symbol->flags & SYMBOL_IS_REFERENCE &&
                     !(node->symbol->flags & SYMBOL_IS_CONST);
        if ((node->flags & NODE_ASSIGNS || node->operation == OPERATOR_ADDRESS || binds) &&
            get_variable(binds ? get_last_child(node) : get_child(node, 0)) == index)
            return true;
    }
    return false;
}

static Span find_header(const Node *statement) {
    const SourceFile *file = statement->file;
    if (!file || statement->flags & NODE_BEGINS_IN_MACRO ||
        file_find_enclosing_expansion(file, statement->span.begin).end)
        return (Span){0, 0};
    guint closing =
        find_closing_bracket(file->tokens, file_find_token(file, statement->span.begin) + 1);
    Span header = {statement->span.begin, get_token(file->tokens, closing)->span.end};
    return span_contains(header, get_child(statement, 2)->span) &&
                   header.end <= get_last_child(statement)->span.begin
               ? header
               : (Span){0, 0};
}

const Loop *parse_loop(const Node *statement) {
    Loop loop = {0};
    if (statement->kind != NODE_FOR || statement->children->len != 4 ||
        !parse_initialization(get_child(statement, 0), &loop) ||
        !parse_increment(get_child(statement, 2), &loop) ||
        !parse_condition(get_child(statement, 1), &loop))
        return NULL;
    enum ob_type_class category = loop.index->type.category;
    const Node *body = get_last_child(statement);
    if ((category != TYPE_INTEGER && category != TYPE_OTHER) ||
        loop.limit->type.category == TYPE_REAL || mentions_symbol(loop.start, loop.index) ||
        has_jump(body, NODE_BREAK) || may_modify_index(body, loop.index))
        return NULL;
    loop.statement = statement, loop.header = find_header(statement);
    return g_memdup2(&loop, sizeof loop);
}
