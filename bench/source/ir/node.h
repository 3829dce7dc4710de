/* The tree of the IR, and its symbols.
 *
 * Nodes are immutable once the frontend returns them. A transformation builds a new tree that
 * shares the unchanged subtrees, and codegen compares that tree with the source's. */
#ifndef NODE_H
#define NODE_H

#include "runtime/reader/syntax.h"
#include "source/ir/source_file.h"

typedef enum ob_node_kind NodeKind;
typedef enum ob_operator Operator;
typedef struct Node Node;

typedef struct {
    enum ob_type_class category;
    int size; /* in bytes, of an integer or a real */
    bool is_unsigned;
    const char *spelling; /* in this build, with typedef names and without qualifiers */
} Type;

/* A declared entity. All translation units share a symbol with external linkage. */
typedef struct {
    enum ob_symbol_kind kind;
    int flags; /* of enum ob_symbol_flag */
    const char *name;
    Type type;
    gint64 value;
    const SourceFile *file; /* of its declaration; null for a library's symbol or a temporary */
    Span span;
    guint name_offset;
    const Node *definition; /* of a function; may be null */
    bool is_ambiguous;      /* a function with several definitions, or one that has a parse error */
    const Node *type_source; /* for a temporary, the variable or array element whose type it has */
} Symbol;

/* The header of a `for` statement in OpenMP's canonical form. It identifies the loop across
 * transformations. */
typedef struct {
    const Symbol *index;
    bool declares_index;
    const Node *start, *limit;
    const Node *step;  /* the magnitude of the step; null if it is the literal `step_value` */
    gint64 step_value; /* 0 if `step` is not null */
    bool is_descending, is_inclusive;
    const Node *statement; /* in the source */
    Span header;           /* from `for` to `)`; empty if a macro hides it */
} Loop;

struct Node {
    NodeKind kind;
    int flags; /* of enum ob_node_flag */
    Operator operation;
    Type type;
    const Symbol *symbol;
    gint64 value;
    const char *name; /* of a NODE_CONSTANT, or of the array of a NODE_PARTIAL */
    GPtrArray *children;
    GPtrArray *directives; /* that precede a statement, outermost first */
    const Loop *loop;      /* of a canonical NODE_FOR */

    const Node *origin; /* the source node that this one is or derives from; null for a new node */
    const SourceFile *file;
    Span span;             /* includes enclosing parentheses and a statement's semicolon */
    bool is_exact;         /* the text of `span` is this node and nothing else */
    bool is_parenthesized; /* that text is in parentheses */

    bool is_expanded; /* a name or variable that has an element for each owned iteration */
    bool is_formula;  /* a declaration that each element loop repeats if it uses the variables */
    bool is_visible;  /* an element loop that changes more than the iteration's own variables */
    bool is_ordered;  /* an element loop whose iterations must not be SIMD lanes */
};

/* Returns null if there is no such child. */
const Node *get_child(const Node *node, guint index);
const Node *get_last_child(const Node *node);

/* Returns `root` and its descendants in preorder. The caller frees the array. */
GPtrArray *list_nodes(const Node *root);

/* Runs the statement that follows with `item` as each of those nodes. */
#define EACH_NODE(item, root) \
    for (g_autoptr(GPtrArray) item##_nodes = list_nodes(root); item##_nodes->len; \
         item##_nodes->len = 0) \
        EACH (const Node, item, item##_nodes)

/* `array` may be null. */
bool has_item(const GPtrArray *array, const void *item);
void add_unique(GPtrArray *array, const void *item);
GPtrArray *copy_array(const GPtrArray *array);

/* `node` may be null. A compound assignment is not its operation. */
bool is_operation(const Node *node, Operator operation);
bool is_plain_assignment(const Node *node);
bool is_arithmetic(const Node *node);
bool is_scalar_type(Type type);

/* Returns the variable, or the member of `this`, that `node` names; or null. */
const Symbol *get_variable(const Node *node);

/* Returns the initializer of a NODE_VARIABLE; or null. */
const Node *get_initializer(const Node *variable);

/* Returns whether `node` is a named constant or a const variable with a value, and stores it. */
bool get_named_value(const Node *node, gint64 *value);

/* Returns the body of a NODE_FOR or a NODE_WHILE. */
const Node *get_loop_body(const Node *loop);

/* Returns the greatest number of loops that nest in `root`, which may be one itself. */
int get_loop_depth(const Node *root);

bool contains_node(const Node *root, const Node *node);
bool mentions_symbol(const Node *root, const Symbol *symbol);

/* Returns an interned string that is equal for expressions of the same structure and symbols. */
const char *get_expression_key(const Node *expression);

/* Returns the statements of a block; or `statement` alone. The caller frees the array. */
GPtrArray *list_statements(const Node *statement);

/* Returns whether `body` has a `break` or `continue`, as `kind` says, that leaves it. */
bool has_jump(const Node *body, NodeKind kind);

int get_node_line(const Node *node);

/* Returns the source text of `node` on one line, for a message. */
const char *quote_node(const Node *node);

/* Builds a node without a source. `children` ends with null. */
Node *create_node(NodeKind kind, const Node *const *children);
#define CREATE_NODE(kind, ...) create_node(kind, (const Node *const[]){__VA_ARGS__, NULL})
Node *create_list(NodeKind kind, const GPtrArray *children);
Node *create_name(const Symbol *variable);
Node *create_literal(gint64 value);

/* These return statements. `initializer` may be null. */
Node *create_assignment(const Node *left, const Node *right);
Node *create_declaration(const Symbol *variable, const Node *initializer);

/* Returns a copy that may be modified, with its own arrays of children and directives. */
Node *derive_node(const Node *node);

/* Returns the replacement of `node`; or null to keep it and to visit its children. */
typedef const Node *NodeMapper(const Node *node, void *context);
const Node *map_nodes(const Node *root, NodeMapper *mapper, void *context);

/* Replaces the nodes that are keys of `replacements`. */
const Node *replace_nodes(const Node *root, GHashTable *replacements);
const Node *replace_node(const Node *root, const Node *old, const Node *replacement);

/* Replaces each use of `variable` by `replacement`. */
const Node *replace_variable(const Node *root, const Symbol *variable, const Node *replacement);

/* Returns the first node under `root` that derives from the source node `origin`; or null. */
const Node *find_derived_node(const Node *root, const Node *origin);

#endif
