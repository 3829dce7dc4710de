#include "source/dataflow/host_accesses.h"
#include "source/dependence/effects.h"

bool is_evaluated_conditionally(const Node *root, const Node *node) {
    EACH_NODE (ancestor, root)
        if ((ancestor->kind == NODE_CONDITIONAL || ancestor->kind == NODE_SIZEOF ||
             ancestor->kind == NODE_STATEMENT_EXPRESSION || ancestor->operation == OPERATOR_AND ||
             ancestor->operation == OPERATOR_OR) &&
            contains_node(ancestor, node))
            return true;
    return false;
}

/* Returns whether `root` may write `operand`, if that is a member or is read through a pointer. */
static bool may_change_operand(const ArrayWalk *walk, const Node *root, const Node *operand) {
    bool is_member = operand->symbol && operand->symbol->kind == SYMBOL_FIELD;
    EACH (const Touch, touch, get_node_effects(walk, root)->touches)
        if (is_member && touch->writes &&
            (touch->member ? touch->member == operand->symbol->name : !is_scalar_type(touch->type)))
            return true;
    return is_operation(operand, OPERATOR_DEREFERENCE);
}

/* Returns the one element that `node` names, if an update can name it before and after `root`. */
static Section get_element_section(const ArrayWalk *walk, const Node *root, const Node *node) {
    const Node *vector = get_method_object(node, "operator[]"),
               *pointer = node->kind == NODE_SUBSCRIPT ? get_child(node, 0) : NULL;
    if ((!vector && !pointer) || !is_arithmetic(node) || is_evaluated_conditionally(root, node))
        return (Section){0};
    const Node *subscript = get_last_child(node);
    Section section = {vector ? create_member_value(convert_to_value(vector), "data()", false)
                              : convert_to_value(pointer),
                       convert_to_value(subscript), create_integer_value(1)};
    bool is_stable = section.lower && !summarize_accesses(walk, subscript).touches &&
                     subscript->type.category == TYPE_INTEGER;
    EACH_NODE (operand, node)
        is_stable = is_stable &&
                    !(get_variable(operand) && is_scalar_type(operand->type) &&
                      !is_invariant(get_effects(root), operand)) &&
                    !may_change_operand(walk, root, operand);
    return is_stable && !get_node_effects(walk, root)->callees->len ? section : (Section){0};
}

/* Appends the accesses to single elements under `node`. Returns false if there is another kind. */
static bool collect_elements(const ArrayWalk *walk, HostAccess access, const Node *root,
                             const Node *node, GPtrArray *accesses) {
    if (!summarize_accesses(walk, node).touches)
        return true;
    access.section = get_element_section(walk, root, node);
    if (access.section.pointer) {
        add(accesses, g_memdup2(&access, sizeof access));
        return true;
    }
    const Node *swapped[2];
    bool passes_pointer =
        match_swap(node, swapped) || get_method_object(node, "at") ||
        get_method_object(node, "operator[]") || node->kind == NODE_SUBSCRIPT ||
        node->kind == NODE_MEMBER || get_variable(node) ||
        is_operation(node, OPERATOR_DEREFERENCE) || node->operation == OPERATOR_ADDRESS ||
        (node->kind == NODE_VARIABLE && node->symbol->flags & SYMBOL_IS_REFERENCE);
    EACH (const Node, child, node->children) {
        bool is_store = node->flags & NODE_ASSIGNS && !child_index;
        access.reads = !(is_store && is_plain_assignment(node)), access.writes = is_store;
        if (node->kind == NODE_CALL && child->symbol != node->symbol && !is_arithmetic(child)) {
            g_autoptr(GPtrArray) origins = g_ptr_array_new();
            OriginQuery query = {walk->uses->points_to, walk->frame.function, origins};
            (child->type.category == TYPE_OTHER ? find_storage : find_pointees)(&query, child);
            passes_pointer |= may_be_array(walk, origins);
        }
        if (passes_pointer ||
            (is_store && child->kind != NODE_SUBSCRIPT && child->kind != NODE_CALL &&
             summarize_accesses(walk, child).touches) ||
            !collect_elements(walk, access, root, child, accesses))
            return false;
    }
    return !passes_pointer && !(node->kind == NODE_CALL && get_callee(node));
}

bool has_exit(const Node *statement) {
    EACH_NODE (node, statement)
        if (node->kind == NODE_RETURN)
            return true;
    return has_jump(statement, NODE_BREAK) || has_jump(statement, NODE_CONTINUE);
}

static void add_updated_origins(const ArrayWalk *walk, const HostValue *pointer) {
    find_value_pointees(&(OriginQuery){walk->uses->points_to, NULL, walk->uses->updated_origins},
                        pointer);
}

/* Outside the root frame, a whole section has the names that the function's own construct uses. */
static Section find_own_section(const ArrayWalk *walk, const Node *statement) {
    g_autoptr(GPtrArray) directives =
        list_directives_in(walk->frame.function, walk->frame.function->span);
    EACH (const Directive, directive, directives) {
        g_autoptr(GArray) items = list_mapped_items(walk->frame.function, directive);
        for (guint i = 0; i < items->len; i++) {
            Section section = g_array_index(items, MappedItem, i).section;

            if (is_array_pointer(walk, section.pointer) && walk->uses->pointers->len == 1 &&
                is_section_visible(walk->frame.function,
                                   get_last_child(walk->frame.function)->span.begin, section) &&
                is_section_visible(walk->frame.function, statement->span.end, section)) {
                add(walk->uses->uses,
                    NEW(DeviceUse, translate_section(&walk->frame, section),
                        .function = walk->frame.function, .is_conditional = true));
                return section;
            }
        }
    }
    return (Section){0};
}

void visit_host_code(const ArrayWalk *walk, HostStatement position, const Node *code) {
    ArrayAccessSummary summary = summarize_accesses(walk, code);
    const Node *statement = position.statement;
    if (!summary.touches)
        return;
    if (walk->region || summary.may_release || !statement->is_exact ||
        statement->file != position.function->file ||
        file_find_enclosing_expansion(statement->file, statement->span.begin).end ||
        (summary.writes && (code != statement || has_exit(statement)))) {
        refuse_at(walk, code,
                  summary.may_release ? "a call may free it, or keep it"
                                      : "no update can be put around the host's access to it");
        return;
    }
    g_autoptr(GPtrArray) elements = g_ptr_array_new();
    bool is_simple = code != statement || statement->kind == NODE_STATEMENT ||
                     statement->kind == NODE_DECLARATION || statement->kind == NODE_RETURN;
    if (is_simple && !statement->directives->len &&
        collect_elements(walk, (HostAccess){position, .reads = true}, code, code, elements)) {
        EACH (const HostAccess, element, elements)
            add(walk->uses->accesses, element), add_updated_origins(walk, element->section.pointer);
        return;
    }
    Section section = walk->frame.caller ? find_own_section(walk, statement) : (Section){0};
    if (walk->frame.caller && !section.pointer)
        refuse_at(walk, code, "its size has no name where the host accesses it");
    else if (section.pointer)
        add_updated_origins(walk, section.pointer);
    walk->uses->has_repeated_whole_access |= walk->is_in_loop && !walk->is_under_if;
    add(walk->uses->accesses, NEW(HostAccess, position, section, true, summary.writes));
}
