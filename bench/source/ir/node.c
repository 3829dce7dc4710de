#include "source/ir/node.h"

const Node *get_child(const Node *node, guint index) {
    return index < node->children->len ? node->children->pdata[index] : NULL;
}

const Node *get_last_child(const Node *node) {
    return get_child(node, node->children->len - 1);
}

static void append_nodes(GPtrArray *nodes, const Node *node) {
    add(nodes, node);
    EACH (const Node, child, node->children)
        append_nodes(nodes, child);
}

GPtrArray *list_nodes(const Node *root) {
    GPtrArray *nodes = g_ptr_array_new();
    append_nodes(nodes, root);
    return nodes;
}

bool has_item(const GPtrArray *array, const void *item) {
    return array && g_ptr_array_find((GPtrArray *)array, item, NULL);
}

void add_unique(GPtrArray *array, const void *item) {
    if (!has_item(array, item))
        add(array, item);
}

GPtrArray *copy_array(const GPtrArray *array) {
    return array ? g_ptr_array_copy((GPtrArray *)array, NULL, NULL) : g_ptr_array_new();
}

bool is_operation(const Node *node, Operator operation) {
    return node && node->operation == operation && !(node->flags & NODE_ASSIGNS);
}

bool is_plain_assignment(const Node *node) {
    return node && node->operation == OPERATOR_ASSIGN;
}

bool is_arithmetic(const Node *node) {
    return node->type.category == TYPE_INTEGER || node->type.category == TYPE_REAL;
}

bool is_scalar_type(Type type) {
    return type.category != TYPE_OTHER && type.category != TYPE_ARRAY;
}

const Symbol *get_variable(const Node *node) {
    return node && node->kind == NODE_NAME && node->symbol &&
                   (node->symbol->kind == SYMBOL_VARIABLE || node->symbol->kind == SYMBOL_FIELD)
               ? node->symbol
               : NULL;
}

const Node *get_initializer(const Node *variable) {
    return variable->flags & NODE_IS_INITIALIZED ? get_last_child(variable) : NULL;
}

bool get_named_value(const Node *node, gint64 *value) {
    bool has_symbol_value =
        node->kind == NODE_NAME && node->symbol && node->symbol->flags & SYMBOL_HAS_VALUE;
    *value = has_symbol_value ? node->symbol->value : node->value;
    return has_symbol_value || node->kind == NODE_CONSTANT;
}

const Node *get_loop_body(const Node *loop) {
    bool is_do_loop = loop->kind == NODE_WHILE && get_last_child(loop)->kind >= NODE_LITERAL &&
                      get_last_child(loop)->kind != NODE_STATEMENT;
    return is_do_loop ? get_child(loop, 0) : get_last_child(loop);
}

int get_loop_depth(const Node *root) {
    int depth = 0;
    EACH (const Node, child, root->children) {
        int child_depth = get_loop_depth(child);
        depth = MAX(depth, child_depth);
    }
    return depth + (root->kind == NODE_FOR || root->kind == NODE_WHILE);
}

bool contains_node(const Node *root, const Node *node) {
    EACH (const Node, child, root->children)
        if (contains_node(child, node))
            return true;
    return root == node;
}

bool mentions_symbol(const Node *root, const Symbol *symbol) {
    EACH (const Node, child, root->children)
        if (mentions_symbol(child, symbol))
            return true;
    return root->symbol == symbol;
}

static void append_key(GString *key, const Node *node) {
    bool is_unique = node->kind == NODE_OPAQUE || node->kind == NODE_SIZEOF ||
                     (node->kind == NODE_LITERAL && !(node->flags & NODE_HAS_VALUE)) ||
                     (!node->symbol && (node->kind == NODE_NAME || node->kind == NODE_MEMBER));
    bool has_value = node->kind == NODE_LITERAL || node->kind == NODE_TILE_ELEMENT ||
                     node->kind == NODE_BUFFER_ELEMENT || node->kind == NODE_CONSTANT;
    g_string_append_printf(key, "%d.%d.%p.%" G_GINT64_FORMAT ".%s(", node->kind, node->operation,
                           is_unique ? (const void *)node->origin : node->symbol,
                           has_value ? node->value : node->flags & NODE_ASSIGNS,
                           node->name                ? node->name
                           : node->kind == NODE_CAST ? node->type.spelling
                                                     : "");
    EACH (const Node, child, node->children)
        append_key(key, child);
    g_string_append_c(key, ')');
}

const char *get_expression_key(const Node *expression) {
    static GHashTable *cache;
    cache = cache ? cache : g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(cache, expression)) {
        GString *key = g_string_new("");
        append_key(key, expression);
        g_hash_table_insert(cache, (void *)expression, (void *)keep(g_string_free(key, false)));
    }
    return g_hash_table_lookup(cache, expression);
}

GPtrArray *list_statements(const Node *statement) {
    const Node *first = get_child(statement, 0);
    if (statement->kind == NODE_STATEMENT && !statement->directives->len &&
        first->kind == NODE_STATEMENT_EXPRESSION && first->children->len == 1)
        return list_statements(get_child(first, 0));
    if (statement->kind == NODE_BLOCK && !statement->directives->len)
        return statement->children->len == 1 ? list_statements(first)
                                             : copy_array(statement->children);
    GPtrArray *statements = g_ptr_array_new();
    add(statements, statement);
    return statements;
}

bool has_jump(const Node *body, NodeKind kind) {
    if (body->kind == NODE_FOR || body->kind == NODE_WHILE || body->kind == NODE_LAMBDA ||
        (body->kind == NODE_SWITCH && kind == NODE_BREAK))
        return false;
    EACH (const Node, child, body->children)
        if (has_jump(child, kind))
            return true;
    return body->kind == kind;
}

int get_node_line(const Node *node) {
    return node->file ? file_get_line(node->file, node->span.begin) : 0;
}

const char *quote_node(const Node *node) {
    enum { MAX_LENGTH = 40 };
    if (get_variable(node) || !node->file)
        return node->symbol ? node->symbol->name : "an expression";
    Span outer = file_find_enclosing_expansion(node->file, node->span.begin);
    Span span = node->is_exact || !outer.end ? node->span : outer;
    const char *line = join_tokens(node->file->tokens, file_find_token(node->file, span.begin),
                                   file_find_token(node->file, span.end));
    return valid_text(strlen(line) > MAX_LENGTH ? text("%.*s...", MAX_LENGTH, line) : line);
}

Node *create_node(NodeKind kind, const Node *const *children) {
    Node *node = NEW(Node, kind, .children = g_ptr_array_new(), .directives = g_ptr_array_new());
    for (; *children; children++)
        add(node->children, *children);
    return node;
}

Node *create_list(NodeKind kind, const GPtrArray *children) {
    Node *node = CREATE_NODE(kind, NULL);
    g_ptr_array_extend(node->children, (GPtrArray *)children, NULL, NULL);
    return node;
}

Node *create_name(const Symbol *variable) {
    Node *name = CREATE_NODE(NODE_NAME, NULL);
    name->symbol = variable, name->type = variable->type;
    return name;
}

Node *create_literal(gint64 value) {
    Node *literal = CREATE_NODE(NODE_LITERAL, NULL);
    literal->flags = NODE_HAS_VALUE, literal->value = value, literal->is_exact = true;
    literal->type = (Type){TYPE_INTEGER, sizeof(int), .spelling = "int"};
    return literal;
}

Node *create_assignment(const Node *left, const Node *right) {
    Node *assignment = CREATE_NODE(NODE_BINARY, left, right);
    assignment->operation = OPERATOR_ASSIGN, assignment->flags = NODE_ASSIGNS;
    assignment->type = left->type;
    return CREATE_NODE(NODE_STATEMENT, assignment);
}

Node *create_declaration(const Symbol *variable, const Node *initializer) {
    Node *declarator = CREATE_NODE(NODE_VARIABLE, initializer);
    declarator->symbol = variable, declarator->type = variable->type;
    declarator->flags = initializer ? NODE_IS_INITIALIZED : 0;
    return CREATE_NODE(NODE_DECLARATION, declarator);
}

Node *derive_node(const Node *node) {
    Node *copy = g_memdup2(node, sizeof *node);
    copy->children = copy_array(node->children);
    copy->directives = copy_array(node->directives);
    return copy;
}

const Node *map_nodes(const Node *root, NodeMapper *mapper, void *context) {
    const Node *replacement = mapper(root, context);
    if (replacement)
        return replacement;
    Node *copy = NULL;
    EACH (const Node, child, root->children) {
        const Node *mapped = map_nodes(child, mapper, context);
        if (mapped == child)
            continue;
        copy = copy ? copy : derive_node(root);
        copy->children->pdata[child_index] = (void *)mapped;
    }
    return copy ? copy : root;
}

static const Node *look_up_replacement(const Node *node, void *replacements) {
    return g_hash_table_lookup(replacements, node);
}

const Node *replace_nodes(const Node *root, GHashTable *replacements) {
    return map_nodes(root, look_up_replacement, replacements);
}

const Node *replace_node(const Node *root, const Node *old, const Node *replacement) {
    g_autoptr(GHashTable) replacements = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(replacements, (void *)old, (void *)replacement);
    return replace_nodes(root, replacements);
}

const Node *replace_variable(const Node *root, const Symbol *variable, const Node *replacement) {
    g_autoptr(GHashTable) replacements = g_hash_table_new(NULL, NULL);
    EACH_NODE (node, root)
        if (get_variable(node) == variable)
            g_hash_table_insert(replacements, (void *)node, (void *)replacement);
    return replace_nodes(root, replacements);
}

const Node *find_derived_node(const Node *root, const Node *origin) {
    const Node *found = root->origin == origin ? root : NULL;
    for (guint i = 0; !found && i < root->children->len; i++)
        found = find_derived_node(get_child(root, i), origin);
    return found;
}
