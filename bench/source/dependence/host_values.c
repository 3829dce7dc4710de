#include "source/dependence/host_values.h"
#include "source/dependence/effects.h"

/* A section of a pointer maps what it points to, and not the pointer. */
static bool lists_whole_variable(const GPtrArray *clauses, int kinds, const Symbol *variable) {
    EACH (const Clause, clause, clauses)
        EACH (const ListItem, item, clause->items)
            if (clause->kind & kinds && item->name == variable->name &&
                !(item->is_section && variable->type.category == TYPE_POINTER))
                return true;
    return false;
}

static bool may_list_variable(const Directive *directive, int kinds, const Symbol *variable) {
    EACH (const ClauseMacro, macro, directive->macros)
        if (lists_whole_variable(macro->alternatives, kinds, variable))
            return true;
    return lists_whole_variable(directive->clauses, kinds, variable);
}

/* A file that names the variable and has such a directive, in any branch, counts as declaring it.
 * So does a block that includes the variable's file. */
bool may_be_declare_target(const Codebase *codebase, const Symbol *variable) {
    const char *keyword = text("declare");
    for (const SourceFile *file = variable->file; file && file->includer; file = file->includer)
        if (g_hash_table_contains(file->includer->identifiers, keyword))
            return true;
    EACH (const TranslationUnit, unit, codebase->units)
        EACH (const SourceFile, file, unit->files) {
            bool declares = g_hash_table_contains(file->identifiers, keyword);
            EACH (const Directive, directive, file->directives)
                declares |= directive->kind == DIRECTIVE_DECLARE_TARGET;
            if (declares && !file->is_harness &&
                g_hash_table_contains(file->identifiers, variable->name))
                return true;
        }
    return !variable->file;
}

bool is_mapped_scalar(const Target *target, const Symbol *variable) {
    const Directive *first = get_first_directive(target);
    bool has_defaultmap = find_clause(first, CLAUSE_DEFAULTMAP);
    EACH (const ClauseMacro, macro, first->macros)
        EACH (const Clause, clause, macro->alternatives)
            has_defaultmap |= clause->kind == CLAUSE_DEFAULTMAP;
    if (variable->kind == SYMBOL_FIELD || variable->flags & SYMBOL_IS_REFERENCE ||
        (variable->flags & SYMBOL_IS_STATIC &&
         may_be_declare_target(target->file->unit->codebase, variable)))
        return true;
    int mapping = CLAUSE_MAP | CLAUSE_HAS_DEVICE_ADDR | CLAUSE_REDUCTION | CLAUSE_LASTPRIVATE;
    return may_list_variable(first, mapping, variable) ||
           (has_defaultmap &&
            !may_list_variable(first, CLAUSE_FIRSTPRIVATE | CLAUSE_PRIVATE, variable));
}

/* A variable that is already present keeps its device value when the region maps it. A deferred
 * region maps it only after the tasks that it depends on. */
static bool may_differ_on_device(const Target *target, const Symbol *variable) {
    const Effects *function = get_effects(target->function);
    if (!is_local(function, variable) || variable->flags & SYMBOL_IS_REFERENCE ||
        has_escaped(function, variable))
        return true;
    EACH (const Directive, directive, target->file->directives)
        if (directive->kind == DIRECTIVE_DATA &&
            span_contains(target->function->span, directive->span) &&
            may_list_variable(directive, CLAUSE_MAP, variable))
            return true;
    const Clause *map = find_listing_clause(get_first_directive(target), CLAUSE_MAP, variable);
    return !map || !map->copies_to_device ||
           find_clause(get_first_directive(target), CLAUSE_DEPEND | CLAUSE_NOWAIT);
}

static bool is_host_variable(const Target *target, const Symbol *variable) {
    if (is_local(target->effects, variable) || may_modify_variable(target->effects, variable))
        return false;
    return variable->flags & SYMBOL_HAS_VALUE ||
           (is_scalar_type(variable->type) &&
            !find_listing_clause_in(target->chain, CLAUSE_PRIVATE, variable) &&
            (!is_mapped_scalar(target, variable) || !may_differ_on_device(target, variable)));
}

bool is_host_evaluable(const Target *target, const Node *expression) {
    const Symbol *symbol = expression->symbol;
    switch (expression->kind) {
    case NODE_NAME:
        return symbol && !(expression->flags & NODE_IS_VOLATILE) &&
               !(symbol->file == target->file && span_contains(target->span, symbol->span)) &&
               (!get_variable(expression) || is_host_variable(target, symbol));
    case NODE_BINARY:
    case NODE_UNARY:
        if (expression->flags & NODE_ASSIGNS || expression->operation == OPERATOR_DEREFERENCE ||
            expression->operation == OPERATOR_ADDRESS)
            return false;
        break;
    case NODE_CONSTANT:
        /* One from an inlined function of another file may have no definition here. */
        return expression->file && expression->file->unit == target->file->unit;
    case NODE_LITERAL:
    case NODE_CAST:
    case NODE_CONDITIONAL:
        break;
    default:
        return false;
    }
    EACH (const Node, operand, expression->children)
        if (!is_host_evaluable(target, operand))
            return false;
    return true;
}

bool may_divide_by_zero(const Node *expression) {
    gint64 value;
    EACH_NODE (node, expression)
        if ((node->operation == OPERATOR_DIVIDE || node->operation == OPERATOR_REMAINDER) &&
            node->type.category != TYPE_REAL && get_child(node, 1)->kind != NODE_LITERAL &&
            !get_named_value(get_child(node, 1), &value))
            return true;
    return false;
}

bool is_guard_operand(const Target *target, const Node *expression) {
    return expression->is_exact && is_host_evaluable(target, expression) &&
           !may_divide_by_zero(expression);
}

/* The region may evaluate a division only under a test of its divisor, and a guard has none. */
bool is_host_polynomial(const Target *target, const Polynomial *polynomial) {
    g_autoptr(GPtrArray) atoms = list_atoms(polynomial);
    EACH (const Atom, atom, atoms) {
        const Node *node = atom->node;
        bool is_printable = node->kind == NODE_CONSTANT || get_variable(node) || node->is_exact;
        if (atom->is_primed || !is_printable || !is_host_evaluable(target, node) ||
            may_divide_by_zero(node))
            return false;
    }
    return polynomial;
}
