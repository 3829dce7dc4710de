#include "source/transform/phases.h"
#include "source/frontend/type_names.h"

/* Declarations move, so no name may stand for two variables where either is visible. */
static const Symbol *find_hidden_variable(const Target *target) {
    EACH_NODE (scope, target->nest)
        EACH (const Node, statement, scope->children) {
            if (statement->kind != NODE_DECLARATION)
                continue;
            EACH (const Node, variable, statement->children)
                EACH_NODE (other, target->nest)
                    if (variable->symbol && other->symbol && other->symbol != variable->symbol &&
                        other->kind != NODE_MEMBER &&
                        other->symbol->name == variable->symbol->name &&
                        (!is_local(target->effects, other->symbol) || contains_node(scope, other)))
                        return variable->symbol;
        }
    return NULL;
}

Preconditions check_phases(const Target *target, const Node *body) {
    const Symbol *hidden = find_hidden_variable(target);
    if (hidden)
        return refuse_because(REFUSAL_UNSUPPORTED, "two of its variables are named %s",
                              hidden->name);
    if (has_jump(body, NODE_CONTINUE))
        return refuse_because(REFUSAL_UNSUPPORTED, "its body has `continue`");
    /* Interleaved iterations would deadlock on a lock, and outlive a compound literal. */
    const Node *obstacle = target->effects->unknown;
    EACH (const Access, access, target->effects->accesses)
        if (access->atomic && find_clause(access->atomic, ~CLAUSE_UPDATE))
            obstacle = access->node;
    if (obstacle)
        return refuse_because(REFUSAL_UNSUPPORTED,
                              "its iterations cannot be interleaved around `%s` at line %d",
                              quote_node(obstacle), get_node_line(obstacle));
    EACH_NODE (node, body) {
        bool is_firstprivate =
            has_item(target->private_variables, node->symbol) &&
            find_listing_clause_in(target->chain, CLAUSE_FIRSTPRIVATE, node->symbol);
        bool declares_type = node->kind == NODE_DECLARATION &&
                             (!node->children->len || get_child(node, 0)->kind != NODE_VARIABLE);
        if (node->kind == NODE_LAMBDA || declares_type || is_firstprivate)
            return refuse_because(REFUSAL_UNSUPPORTED,
                                  "`%s` at line %d ties its statements together", quote_node(node),
                                  get_node_line(node));
    }
    return target->analysis;
}

bool follows_from_variables(const Effects *effects, const Node *expression,
                            const GPtrArray *variables) {
    EACH_NODE (node, expression)
        if (get_variable(node) && !has_item(variables, node->symbol) &&
            !is_invariant(effects, node))
            return false;
    return is_pure(expression);
}

bool accept_formula(const Effects *effects, const Node *statement, GPtrArray *variables) {
    guint known_count = variables->len;
    bool is_formula = statement->kind == NODE_DECLARATION && !statement->directives->len;
    EACH (const Node, variable, statement->children) {
        const Node *value = g_hash_table_lookup(effects->definitions, variable->symbol);
        is_formula = is_formula && value && is_scalar_type(variable->type) &&
                     !(variable->symbol->flags & SYMBOL_IS_REFERENCE) &&
                     !has_escaped(effects, variable->symbol) && !reads_memory(value) &&
                     follows_from_variables(effects, value, variables);
        add(variables, variable->symbol);
    }
    if (!is_formula)
        g_ptr_array_set_size(variables, (int)known_count);
    return is_formula;
}

bool can_jam_loop(const Node *statement) {
    EACH (const Directive, directive, statement->directives)
        if (directive->kind != DIRECTIVE_HINT)
            return false;
    return statement->loop && statement->loop->header.end &&
           !has_jump(get_last_child(statement), NODE_CONTINUE);
}

bool has_branches(const Node *statement) {
    EACH_NODE (node, statement)
        if (node->kind == NODE_CALL ||
            (node->operation == OPERATOR_DIVIDE && node->type.category == TYPE_REAL))
            return true;
    return false;
}

bool is_only_an_index(const Node *node, const Symbol *variable) {
    if (node->loop && node->loop->index == variable)
        return true;
    EACH (const Node, child, node->children)
        if (!is_only_an_index(child, variable))
            return false;
    return node->symbol != variable;
}

typedef struct {
    const Target *target;
    const Effects *effects;
    GHashTable *expanded;
    bool has_failed;
} VariableExpansion;

static bool is_phase(const Node *node) {
    return node->kind == NODE_ELEMENT_LOOP || node->kind == NODE_SHARED_LOOP;
}

/* Returns the variables that several phases use. */
static GHashTable *find_long_lived_variables(const Node *body) {
    GHashTable *variables = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) first_phases = g_hash_table_new(NULL, NULL);
    EACH_NODE (phase, body)
        if (is_phase(phase))
            EACH_NODE (node, phase) {
                const Node *first = g_hash_table_lookup(first_phases, node->symbol);
                if (first && first != phase)
                    g_hash_table_add(variables, (void *)node->symbol);
                g_hash_table_insert(first_phases, (void *)node->symbol,
                                    (void *)(first ? first : phase));
            }
    return variables;
}

static const Node *declare_expanded(VariableExpansion *expansion, const Symbol *variable) {
    const Target *target = expansion->target;
    Node *declaration = create_declaration(variable, NULL);
    ((Node *)get_child(declaration, 0))->is_expanded = true;
    g_hash_table_add(expansion->expanded, (void *)variable);
    expansion->has_failed |= variable->flags & (SYMBOL_IS_REFERENCE | SYMBOL_HAS_ATTRIBUTES) ||
                             !spell_variable_type(target, variable) ||
                             find_listing_clause_in(target->others, ~0, variable);
    return declaration;
}

/* Appends the assignment that takes the position of a variable's initializer. */
static void convert_initializer(VariableExpansion *expansion, const Node *variable,
                                GPtrArray *statements) {
    const Node *value = get_initializer(variable);
    if (value && value->kind == NODE_INITIALIZER_LIST)
        value = value->children->len == 1 && is_scalar_type(variable->type) ? get_child(value, 0)
                                                                            : NULL;
    bool constructs = value && value->kind == NODE_CALL && value->symbol &&
                      value->symbol->flags & SYMBOL_IS_METHOD &&
                      variable->type.category == TYPE_OTHER;
    expansion->has_failed |=
        constructs || variable->symbol->flags & SYMBOL_IS_STATIC ||
        (get_initializer(variable) && (!value || variable->type.category == TYPE_ARRAY));
    EACH (const Node, extent, variable->children)
        expansion->has_failed |=
            variable->type.category == TYPE_ARRAY && !is_invariant(expansion->effects, extent);
    if (value)
        add(statements, create_assignment(create_name(variable->symbol), value));
}

/* Moves the declarations of long-lived variables out of the element loops of `block`. */
static const Node *hoist_declarations(VariableExpansion *expansion, const Node *block,
                                      GHashTable *long_lived) {
    g_autoptr(GPtrArray) phases = g_ptr_array_new();
    EACH (const Node, phase, block->children) {
        if (phase->kind != NODE_ELEMENT_LOOP) {
            const Node *body = phase->loop ? get_last_child(phase) : NULL;
            add(phases,
                body ? replace_node(phase, body, hoist_declarations(expansion, body, long_lived))
                     : phase);
            continue;
        }
        Node *loop = derive_node(phase);
        g_ptr_array_set_size(loop->children, 0);
        EACH (const Node, statement, phase->children) {
            bool is_hoisted = false;
            EACH (const Node, variable, statement->children)
                is_hoisted |= statement->kind == NODE_DECLARATION &&
                              (g_hash_table_contains(long_lived, variable->symbol) ||
                               has_escaped(expansion->effects, variable->symbol));
            for (guint i = 0; is_hoisted && i < statement->children->len; i++) {
                add(phases, declare_expanded(expansion, get_child(statement, i)->symbol));
                convert_initializer(expansion, get_child(statement, i), loop->children);
            }
            if (!is_hoisted)
                add(loop->children, statement);
        }
        if (loop->children->len)
            add(phases, loop);
    }
    return create_list(NODE_BLOCK, phases);
}

static const Node *mark_expanded(const Node *node, void *expanded) {
    if (node->kind != NODE_NAME || !g_hash_table_contains(expanded, node->symbol))
        return NULL;
    Node *name = create_name(node->symbol);
    name->is_expanded = true;
    return name;
}

const Node *expand_variables(const LoopNest *nest, const Node *body,
                             const GPtrArray *outer_variables) {
    g_autoptr(GHashTable) expanded = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) long_lived = find_long_lived_variables(body);
    VariableExpansion expansion = {nest->target, get_effects(get_nest_loop(nest, 0)), expanded};
    const Node *block = hoist_declarations(&expansion, body, long_lived);
    EACH (const Symbol, variable, outer_variables)
        g_ptr_array_insert(block->children, (int)variable_index,
                           (void *)declare_expanded(&expansion, variable));
    return expansion.has_failed ? NULL : map_nodes(block, mark_expanded, expanded);
}
