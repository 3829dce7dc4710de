#include "source/transform/loop_fusion.h"
#include "source/frontend/type_names.h"

static bool are_equal_operands(const Node *a, const Node *b) {
    return a && b ? get_expression_key(a) == get_expression_key(b) &&
                        equal(a->type.spelling, b->type.spelling)
                  : a == b;
}

bool have_same_iterations(const Target *target, const Loop *a, const Loop *b) {
    const char *type = spell_variable_type(target, a->index);
    return type && equal(type, spell_variable_type(target, b->index)) &&
           are_equal_operands(a->start, b->start) && are_equal_operands(a->limit, b->limit) &&
           are_equal_operands(a->step, b->step) && a->step_value == b->step_value &&
           a->is_descending == b->is_descending && a->is_inclusive == b->is_inclusive;
}

/* A Loop describes its source's header, which must therefore keep its operands. */
bool can_rename_index(const Node *body, const Symbol *index, const Symbol *replacement) {
    EACH_NODE (node, body) {
        if (index != replacement && node->symbol && node->kind != NODE_MEMBER &&
            node->symbol->name == replacement->name && node->symbol != index)
            return false;
        for (guint i = 0; index != replacement && node->loop && i < 3; i++)
            if (mentions_symbol(get_child(node, i), index))
                return false;
    }
    return true;
}

/* A name that keeps its spelling needs no edit, so a macro's definition may have it. */
const Node *rename_index(const Node *body, const Symbol *index, const Symbol *replacement) {
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    EACH_NODE (node, body)
        if (get_variable(node) == index && index != replacement) {
            Node *name =
                index->name == replacement->name ? derive_node(node) : create_name(replacement);
            name->symbol = replacement;
            g_hash_table_insert(names, (void *)node, name);
        }
    return replace_nodes(body, names);
}

static bool has_unique_names(const Node *declaration, const Node *scope) {
    EACH (const Node, variable, declaration->children) {
        if (variable->kind != NODE_VARIABLE)
            return false;
        EACH_NODE (node, scope)
            if (node->symbol && node->kind != NODE_MEMBER && node->symbol != variable->symbol &&
                node->symbol->name == variable->symbol->name)
                return false;
    }
    return declaration->children->len;
}

/* The name of a type, or one in a clause, is no node. */
static bool declares_used_token(const Node *declaration, const Node *body, Span scope_span) {
    const SourceFile *file = body->file;
    for (guint i = file_find_token(file, scope_span.begin);
         i < file_find_token(file, scope_span.end); i++) {
        const SourceToken *token = get_token(file->tokens, i);
        EACH (const Node, variable, declaration->children)
            if (token->text == variable->symbol->name && !span_contains(body->span, token->span))
                return true;
    }
    return false;
}

void append_statements(GPtrArray *statements, const Node *body, const Node *scope,
                       Span scope_span) {
    g_autoptr(GPtrArray) parts = list_statements(body);
    EACH (const Node, part, parts)
        if (part->kind == NODE_DECLARATION &&
            (!has_unique_names(part, scope) || declares_used_token(part, body, scope_span))) {
            add(statements, body);
            return;
        }
    g_ptr_array_extend(statements, parts, NULL, NULL);
}
