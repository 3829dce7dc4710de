#include "source/frontend/tree_builder.h"
#include "source/frontend/directive_parser.h"
#include "source/frontend/loop_parser.h"
#include "source/frontend/preprocessor.h"

/* Whether the text of a node's span starts and ends where the node does. A macro can hide tokens of
 * the parent at either edge. */
typedef struct {
    bool begin, end;
} CleanEdges;

static bool is_statement_child(const Node *parent, guint index) {
    bool is_last = index + 1 == parent->children->len;
    switch (parent->kind) {
    case NODE_BLOCK:
        return true;
    case NODE_IF:
        return index > 0 && get_child(parent, index - 1)->kind != NODE_VARIABLE &&
               (index > 1 || get_child(parent, 0)->kind != NODE_DECLARATION);
    case NODE_WHILE:
        /* Only a do loop starts with a statement. */
        return get_child(parent, 0) &&
                       (get_child(parent, 0)->kind == NODE_BLOCK ||
                        (parent->file &&
                         token_is(parent->file->tokens,
                                  file_find_token(parent->file, parent->span.begin), "do")))
                   ? !index
                   : is_last;
    default:
        return is_last && (parent->kind == NODE_FOR || parent->kind == NODE_CASE ||
                           parent->kind == NODE_LABEL || parent->kind == NODE_SWITCH);
    }
}

static bool is_expression(const Node *node) {
    return node->kind == NODE_OPAQUE || node->kind == NODE_LAMBDA || node->kind >= NODE_LITERAL;
}

/* Returns the statement's node, with a span that includes its semicolon. */
static Node *complete_statement(Node *node) {
    if (is_expression(node)) {
        Node *statement = CREATE_NODE(NODE_STATEMENT, node);
        statement->origin = statement, statement->file = node->file, statement->span = node->span;
        statement->flags = node->flags & (NODE_BEGINS_IN_MACRO | NODE_ENDS_IN_MACRO);
        node = statement;
    }
    guint next = node->file ? file_find_token(node->file, node->span.end) : 0;
    bool is_terminated = node->kind == NODE_BLOCK || node->kind == NODE_DECLARATION ||
                         node->kind == NODE_EMPTY ||
                         (node->children->len && is_statement_child(node, node->children->len - 1));
    if (!is_terminated && node->file && token_is(node->file->tokens, next, ";")) {
        node->span.end = get_token(node->file->tokens, next)->span.end;
        node->flags &= ~NODE_ENDS_IN_MACRO;
    }
    return node;
}

static void complete_statements(Node *node) {
    EACH (Node, child, node->children) {
        complete_statements(child);
        if (!is_statement_child(node, child_index))
            continue;
        const Node *statement = node->children->pdata[child_index] = complete_statement(child);
        if (node->kind != NODE_BLOCK && statement->file == node->file &&
            statement->span.end > node->span.end) {
            node->span.end = statement->span.end;
            node->flags &= ~NODE_ENDS_IN_MACRO;
        }
    }
}

static bool has_token_between(const SourceFile *file, guint begin, guint end) {
    return file_find_token(file, begin) < file_find_token(file, end);
}

/* The parent's own token must be visible beside a child whose edge is in a macro. */
static CleanEdges get_clean_edges(const Node *parent, CleanEdges inherited, guint index) {
    const Node *node = get_child(parent, index), *previous = get_child(parent, index - 1),
               *next = get_child(parent, index + 1);
    if (!node->file || node->file != parent->file)
        return (CleanEdges){0};
    NodeKind kind = parent->kind;
    bool is_infix = kind == NODE_BINARY || kind == NODE_CONDITIONAL;
    bool shares_begin =
        !previous && (is_infix || kind == NODE_SUBSCRIPT || kind == NODE_MEMBER ||
                      kind == NODE_CALL || kind == NODE_STATEMENT || kind == NODE_DECLARATION);
    bool shares_end =
        !next &&
        (is_infix || kind == NODE_VARIABLE ||
         ((kind == NODE_UNARY || kind == NODE_CAST) && node->span.begin > parent->span.begin) ||
         (kind != NODE_BLOCK && is_statement_child(parent, index)));
    guint before = previous ? previous->span.end : parent->span.begin,
          after = next ? next->span.begin : parent->span.end;
    bool needs_no_token = kind == NODE_BLOCK;
    return (CleanEdges){!(node->flags & NODE_BEGINS_IN_MACRO) ||
                            (shares_begin && inherited.begin) ||
                            has_token_between(node->file, before, node->span.begin) ||
                            (needs_no_token && previous && before <= node->span.begin),
                        !(node->flags & NODE_ENDS_IN_MACRO) || (shares_end && inherited.end) ||
                            has_token_between(node->file, node->span.end, after) ||
                            (needs_no_token && next && node->span.end <= after)};
}

/* A macro can repeat or reorder its arguments, so a span in an argument is exact only if the
 * node's own tokens lie in it too. */
static bool is_exact_in_argument(const Node *node) {
    const SourceFile *file = node->file;
    guint first = file_find_token(file, node->span.begin),
          end = file_find_token(file, node->span.end), position = node->span.begin;
    if (node->kind != NODE_DECLARATION && find_top_level_token(file->tokens, first, end, ",") < end)
        return false;
    if (node->flags & NODE_BEGINS_IN_MACRO && node->flags & NODE_ENDS_IN_MACRO)
        return true;
    EACH (const Node, child, node->children) {
        if (!child->is_exact || child->span.begin < position || child->span.end > node->span.end ||
            (child->span.begin == node->span.begin && child->span.end == node->span.end))
            return false;
        position = child->span.end;
    }
    return true;
}

static void mark_exact_spans(Node *node, CleanEdges edges) {
    EACH (Node, child, node->children)
        mark_exact_spans(child, get_clean_edges(node, edges, child_index));
    if (!node->file || !edges.begin || !edges.end || node->span.begin >= node->span.end)
        return;
    Span outer = file_find_enclosing_expansion(node->file, node->span.begin);
    node->is_exact = outer.end == file_find_enclosing_expansion(node->file, node->span.end).end &&
                     (!outer.end || is_exact_in_argument(node));
}

/* Returns the name by which another build can give `node` another value; or null. */
static const char *find_constant_name(const TranslationUnit *unit, const Node *node) {
    if (!(node->flags & NODE_HAS_VALUE) || !node->file)
        return NULL;
    const SourceToken *token =
        get_token(node->file->tokens, file_find_token(node->file, node->span.begin));
    if (node->flags & NODE_BEGINS_IN_MACRO && node->is_exact && token->span.end == node->span.end)
        return token->text;
    const MacroDefinition *macro = node->kind == NODE_LITERAL && node->name
                                       ? find_macro(unit, node->name, node->file, node->span.begin)
                                       : NULL;
    return macro && is_literal_macro(macro) ? macro->name : NULL;
}

/* Returns the node that takes the position of `node`. */
static Node *simplify_node(const TranslationUnit *unit, Node *node) {
    const Node *first = get_child(node, 0);
    node->name = find_constant_name(unit, node);
    if (node->name) {
        node->kind = NODE_CONSTANT, node->symbol = NULL, node->operation = OPERATOR_NONE;
        g_ptr_array_set_size(node->children, 0);
    }
    if (node->kind == NODE_MEMBER && node->symbol && node->symbol->kind == SYMBOL_FIELD &&
        (!first || first->kind == NODE_THIS)) {
        node->kind = NODE_NAME;
        g_ptr_array_set_size(node->children, 0);
    }
    EACH (Node, child, node->children)
        node->children->pdata[child_index] = simplify_node(unit, child);
    if (node->children->len != 1 ||
        (node->kind != NODE_PARENTHESES && node->operation != OPERATOR_EXTENSION))
        return node;
    Node *inner = node->children->pdata[0];
    /* A name in a macro's argument keeps its own span, where it can be replaced. */
    if (node->is_exact && !(inner->is_exact && node->flags & NODE_BEGINS_IN_MACRO)) {
        inner->span = node->span, inner->file = node->file, inner->is_exact = true;
        inner->is_parenthesized = node->kind == NODE_PARENTHESES;
    }
    return inner;
}

/* Returns the outermost statement that starts first at or after `offset`; or null. */
static Node *find_next_statement(const Node *node, guint offset) {
    EACH (Node, child, node->children) {
        if (child->file != node->file || child->span.end <= offset)
            continue;
        if (is_statement_child(node, child_index) && child->span.begin >= offset)
            return child;
        Node *found = find_next_statement(child, offset);
        if (found || child->span.begin < offset)
            return found;
    }
    return NULL;
}

/* A directive from a macro that also makes code belongs to the innermost statement around it. */
static Node *find_enclosing_statement(const Node *node, Span span) {
    EACH (Node, child, node->children) {
        if (child->file != node->file || !spans_overlap(child->span, span))
            continue;
        Node *inner =
            span_contains(span, child->span) ? NULL : find_enclosing_statement(child, span);
        if (inner || is_statement_child(node, child_index))
            return inner ? inner : child;
    }
    return NULL;
}

static void attach_directives(const Node *function) {
    EACH (Directive, directive, function->file->directives) {
        if (!span_contains(function->span, directive->span))
            continue;
        Node *statement = directive->is_embedded
                              ? find_enclosing_statement(function, directive->span)
                              : find_next_statement(function, directive->span.end);
        if (!statement)
            continue;
        add(statement->directives, directive);
        if (directive->statement && !(function->flags & NODE_IS_INSTANCE))
            directive->is_repeated = true;
        if (!directive->statement)
            resolve_directive(directive, statement);
    }
}

void build_function(const TranslationUnit *unit, Node *function) {
    complete_statements(function);
    mark_exact_spans(function, (CleanEdges){true, true});
    simplify_node(unit, function);
    if (function->file)
        attach_directives(function);
    EACH_NODE (node, function)
        ((Node *)node)->loop = parse_loop(node);
}
