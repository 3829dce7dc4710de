#include "source/transform/ordered_sums.h"
#include "source/dependence/effects.h"
#include "source/dependence/host_values.h"
#include "source/frontend/type_names.h"
#include "source/frontend/variance.h"
#include "source/transform/tile_layout.h"

/* Returns the only statement of the loop's body that uses `variable`; or null. */
static const Node *find_update(const Node *loop, const Symbol *variable) {
    g_autoptr(GPtrArray) statements = list_statements(get_last_child(loop));
    const Node *update = NULL;
    int use_count = 0;
    EACH (const Node, statement, statements)
        if (mentions_symbol(statement, variable))
            update = statement, use_count++;
    return use_count == 1 && update->kind == NODE_STATEMENT && !update->directives->len ? update
                                                                                        : NULL;
}

/* Returns E of `s += E`, `s = s + E` or `s = E + s`, with any operator; or null. */
static const Node *find_term(const Node *update, const Symbol *variable) {
    const Node *assignment = get_child(update, 0), *value = get_child(assignment, 1);
    if (assignment->kind != NODE_BINARY || !is_plain_assignment(assignment))
        return assignment->kind == NODE_BINARY ? value : NULL;
    for (guint i = 0; value->kind == NODE_BINARY && i < 2; i++)
        if (get_variable(get_child(value, i)) == variable)
            return get_child(value, !i);
    return NULL;
}

/* Lists the real types that decide the type of `node`, each with a node that has it. */
static void collect_real_types(const Target *target, const Node *node, GPtrArray *spellings,
                               GPtrArray *nodes) {
    const char *spelling = get_variable(node) ? spell_variable_type(target, node->symbol)
                           : node->kind == NODE_SUBSCRIPT ? spell_element_type(target, node)
                                                          : NULL;
    spelling = text("%s", spelling ? spelling : node->type.spelling);
    if (node->kind == NODE_BINARY || node->kind == NODE_UNARY || node->kind == NODE_CONDITIONAL)
        EACH (const Node, operand, node->children)
            collect_real_types(target, operand, spellings, nodes);
    else if (node->type.category == TYPE_REAL && !has_item(spellings, spelling))
        add(spellings, spelling), add(nodes, node);
}

/* Requires that no constant that a macro makes has a wider type than `type` in another build.
 * Returns false if such a constant has no text of its own. */
static bool require_narrow_constants(const Target *target, const Node *node, const char *type,
                                     Preconditions *preconditions) {
    bool is_macro_constant =
        node->flags & NODE_BEGINS_IN_MACRO && !get_effects(node)->accesses->len;
    const char *constant = node->kind == NODE_CONSTANT ? node->name
                           : is_macro_constant && node->is_exact
                               ? file_get_text(node->file, node->span)
                               : NULL;
    if (constant && (node->kind != NODE_CONSTANT || is_variant_macro(target, constant)))
        require_guard(
            preconditions,
            (Guard){GUARD_EXPRESSION, .expression = text("sizeof((%s)1 * (%s)) == sizeof(%s)", type,
                                                         constant, type)});
    EACH (const Node, operand, node->children)
        if (!constant && node->kind != NODE_SUBSCRIPT && node->kind != NODE_CALL &&
            !require_narrow_constants(target, operand, type, preconditions))
            return false;
    return constant || !is_macro_constant || node->type.category != TYPE_REAL;
}

/* A buffer has the sum's type, and must not round a term in another build either. */
static void require_same_precision(const Target *target, const Node *update,
                                   Preconditions *preconditions) {
    g_autoptr(GPtrArray) spellings = g_ptr_array_new();
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    collect_real_types(target, get_child(update, 0), spellings, nodes);
    EACH (const char, spelling, spellings)
        if (spellings->len > 1 && !g_strv_contains(LIST("float", "double"), spelling))
            require_guard(preconditions,
                          (Guard){GUARD_EXPRESSION,
                                  .expression = text(
                                      "sizeof(%s) == %d", spelling,
                                      ((const Node *)nodes->pdata[spelling_index])->type.size)});
}

/* A compiler fuses a product with the addition through each of these, and a buffer would not. */
static bool may_hide_product(const Node *term) {
    return term->kind == NODE_UNARY || term->kind == NODE_STATEMENT_EXPRESSION ||
           is_operation(term, OPERATOR_COMMA) ||
           (term->kind == NODE_CAST && get_last_child(term)->type.category == TYPE_REAL &&
            get_last_child(term)->type.size == term->type.size);
}

Preconditions check_ordered_sums(const Target *target, const Node *statement,
                                 const GPtrArray *reductions) {
    const Loop *loop = statement->loop;
    Preconditions result = {0};
    bool is_suitable = loop->step_value == 1 && is_guard_operand(target, loop->start) &&
                       is_guard_operand(target, loop->limit) &&
                       !has_jump(get_last_child(statement), NODE_CONTINUE);
    EACH (const Reduction, reduction, reductions) {
        const Symbol *variable = reduction->variable;
        const Node *update = find_update(statement, variable),
                   *term = update ? find_term(update, variable) : NULL;
        is_suitable = is_suitable && term && !may_hide_product(term) &&
                      reduction->operation <= OPERATOR_MULTIPLY &&
                      variable->type.category == TYPE_REAL && term->type.category == TYPE_REAL &&
                      term->type.size == variable->type.size;
        is_suitable =
            is_suitable &&
            require_narrow_constants(target, term, spell_variable_type(target, variable), &result);
        if (is_suitable)
            require_same_precision(target, update, &result);
    }
    return is_suitable ? result
                       : refuse_because(REFUSAL_UNSUPPORTED, "its terms cannot be buffered");
}

/* Appends the stores of a term to `stores`, and returns the update that loads it. */
static const Node *buffer_term(LoopNest *nest, const Node *update, const Symbol *variable,
                               GPtrArray *stores) {
    const Node *term = find_term(update, variable);
    bool is_product = is_operation(term, OPERATOR_MULTIPLY);
    for (guint i = 0; i <= is_product; i++) {
        const Node *value = is_product ? get_child(term, i) : term,
                   *element = create_buffer(nest, create_name(variable), "terms");
        add(stores, create_assignment(element, value));
        update = replace_node(update, value, element);
    }
    return update;
}

const Node *buffer_ordered_sums(LoopNest *nest, const Node *statement,
                                const GPtrArray *reductions) {
    g_autoptr(GPtrArray) statements = list_statements(get_last_child(statement));
    Node *body = CREATE_NODE(NODE_BLOCK, NULL), *updates = CREATE_NODE(NODE_ELEMENT_LOOP, NULL),
         *loop = derive_node(statement);
    EACH (const Node, part, statements) {
        const Symbol *variable = NULL;
        EACH (const Reduction, reduction, reductions)
            variable = mentions_symbol(part, reduction->variable) ? reduction->variable : variable;
        if (variable)
            add(updates->children, buffer_term(nest, part, variable, body->children));
        else
            add(body->children, part);
    }
    loop->children->pdata[3] = body;
    g_ptr_array_set_size(loop->directives, 0);
    return CREATE_NODE(NODE_SLICED_LOOP, CREATE_NODE(NODE_SHARED_LOOP, loop), updates);
}

bool lay_out_term_buffers(LoopNest *nest) {
    Launch *launch = &nest->launch;
    enum { MAX_BYTES = 34 << 10, MAX_LOADS_IN_FLIGHT = 8, PADDING = 4 };
    for (int load_count = MAX_LOADS_IN_FLIGHT; load_count; load_count /= 2) {
        launch->slice_length = launch->part_count * load_count;
        /* The padding puts the threads that add into different banks. */
        EACH (Buffer, buffer, launch->buffers)
            buffer->length = launch->slice_length + (launch->is_along_inner ? PADDING : 0);
        if (count_buffer_bytes(nest) <= MAX_BYTES)
            return true;
    }
    return false;
}
