#include "source/dependence/effects.h"
#include "source/dependence/library.h"
#include "source/dependence/locations.h"

/* How an expression is used. USE_ADDRESS evaluates an lvalue without accessing it. */
typedef enum { USE_ADDRESS = 0, USE_READ = 1, USE_WRITE = 2 } Use;

/* The context of the node that is being visited. */
typedef struct {
    Effects *effects;
    const GPtrArray *loops;
    const Directive *atomic;
    bool is_conditional, records_definitions;
} Walk;

static void visit_node(Walk walk, const Node *node, int use);

bool is_local(const Effects *effects, const Symbol *variable) {
    return g_hash_table_contains(effects->locals, variable);
}

bool has_escaped(const Effects *effects, const Symbol *variable) {
    return g_hash_table_contains(effects->escaped, variable);
}

bool may_modify_variable(const Effects *effects, const Symbol *variable) {
    return g_hash_table_contains(effects->assigned, variable) ||
           (has_escaped(effects, variable) && !(variable->flags & SYMBOL_IS_CONST));
}

static void mark_unknown(Walk walk, const Node *node) {
    walk.effects->unknown = walk.effects->unknown ? walk.effects->unknown : node;
}

static Access *record_access(Walk walk, const Node *node, Location location, int use) {
    Access *access = NEW(Access, node, location, node->type, use & USE_READ, use & USE_WRITE,
                         walk.is_conditional, walk.atomic, .loops = walk.loops);
    add(walk.effects->accesses, access);
    if (access->writes && (location.variable || location.is_referent))
        g_hash_table_add(walk.effects->assigned, (void *)location.base->symbol);
    return access;
}

static void mark_escaped(Walk walk, const Node *lvalue) {
    Location location = locate_lvalue(walk.effects, lvalue);
    if (location.variable || location.is_referent)
        g_hash_table_add(walk.effects->escaped, (void *)location.base->symbol);
    if (lvalue->kind == NODE_CONDITIONAL || lvalue->kind == NODE_CAST ||
        lvalue->flags & NODE_ASSIGNS || lvalue->operation == OPERATOR_COMMA ||
        (lvalue->kind == NODE_CALL && lvalue->symbol &&
         lvalue->symbol->flags & SYMBOL_IS_REFERENCE))
        EACH (const Node, operand, lvalue->children)
            mark_escaped(walk, operand);
}

static bool is_lvalue(const Node *node) {
    return get_variable(node) || node->kind == NODE_SUBSCRIPT ||
           is_operation(node, OPERATOR_DEREFERENCE) ||
           (node->kind == NODE_MEMBER && (!node->symbol || node->symbol->kind != SYMBOL_FUNCTION));
}

static Access *visit_lvalue(Walk walk, const Node *node, int use) {
    EACH (const Node, operand, node->children) {
        bool is_object = operand->type.category == TYPE_ARRAY ||
                         (node->kind == NODE_MEMBER && operand->type.category == TYPE_OTHER);
        visit_node(walk, operand, is_object ? USE_ADDRESS : USE_READ);
    }
    if (use && node->type.category == TYPE_ARRAY) /* it decays to a pointer */
        mark_escaped(walk, node);
    if (use && node->flags & NODE_IS_VOLATILE)
        mark_unknown(walk, node);
    return use && node->type.category != TYPE_ARRAY
               ? record_access(walk, node, locate_lvalue(walk.effects, node), use)
               : NULL;
}

/* Returns the argument for the callee's `parameter`; or null. */
static const Node *find_argument(const Node *call, const Node *function, const Symbol *parameter) {
    EACH (const Node, declaration, function->children)
        if (parameter && declaration->symbol == parameter && declaration_index < call->value &&
            call->value <= call->children->len && !(call->symbol->flags & SYMBOL_IS_METHOD))
            return get_child(call, call->children->len - (guint)call->value + declaration_index);
    return NULL;
}

/* Translates one of the callee's accesses to the caller's terms. */
static void record_callee_access(Walk walk, const Node *call, const Effects *callee,
                                 const Access *access) {
    const Location *inner = &access->location;
    const Symbol *variable = inner->variable, *base = variable ? NULL : get_variable(inner->base);
    const Node *argument = find_argument(call, callee->root, base);
    if (variable && (is_local(callee, variable) || variable->flags & SYMBOL_IS_CONST))
        return;
    Location location = {0};
    if (variable && variable->flags & SYMBOL_IS_STATIC) {
        location = (Location){variable, inner->base};
    } else if (variable && variable->kind == SYMBOL_VARIABLE) {
        mark_unknown(walk, call); /* a lambda's capture */
    } else if (argument && inner->is_referent) {
        if (!is_lvalue(argument) && !access->writes && argument->kind != NODE_CALL)
            return;
        location = locate_lvalue(walk.effects, argument);
        location.subscripts = has_escaped(callee, base) ? NULL : location.subscripts;
    } else if (argument && !may_modify_variable(callee, base)) {
        location = locate_pointee(walk.effects, argument);
        location.subscripts = NULL;
    }
    walk.is_conditional = true, walk.atomic = access->atomic;
    Access *outer =
        record_access(walk, call, location, access->reads * USE_READ | access->writes * USE_WRITE);
    outer->type = access->type, outer->assignment = access->assignment;
}

/* Returns whether the call may keep or change its operand at `index`, through a reference. */
static bool may_bind_reference(const Node *call, guint index) {
    const Node *function = call->symbol ? call->symbol->definition : NULL;
    guint parameter_count = 0, position_from_end = call->children->len - index;
    while (function && parameter_count < function->children->len &&
           get_child(function, parameter_count)->kind == NODE_VARIABLE)
        parameter_count++;
    if (function && position_from_end <= parameter_count && call->value <= parameter_count + 1) {
        int flags = get_child(function, parameter_count - position_from_end)->symbol->flags;
        return (flags & (SYMBOL_IS_REFERENCE | SYMBOL_IS_CONST)) == SYMBOL_IS_REFERENCE;
    }
    return !call->symbol ||
           (call->symbol->flags & SYMBOL_IS_METHOD && !index &&
            !is_scalar_type(get_child(call, 0)->type)) ||
           (call->symbol->flags & SYMBOL_IS_METHOD && get_child(call, index)->kind == NODE_MEMBER &&
            !index) ||
           (!classify_function(call->symbol) && strchr(call->symbol->type.spelling, '&'));
}

static void visit_call(Walk walk, const Node *call, int use) {
    enum { MAX_ACCESSES = 20000 };
    LibraryFunctionKind kind = classify_function(call->symbol);
    const Node *function = call->symbol ? call->symbol->definition : NULL;
    EACH (const Node, operand, call->children) {
        bool is_method =
            operand->kind == NODE_MEMBER && !is_lvalue(operand) && operand->children->len;
        const Node *value = is_method ? get_child(operand, 0) : operand;
        visit_node(walk, value, USE_READ);
        if (may_bind_reference(call, operand_index) &&
            !(is_method && value->type.category == TYPE_POINTER))
            mark_escaped(walk, value);
    }
    /* The implicit assignment of a union has no body that shows its write. */
    if (call->symbol && equal(call->symbol->name, "operator=") && call->children->len)
        record_access(walk, call, locate_lvalue(walk.effects, get_child(call, 0)), USE_WRITE);
    if (call->flags & NODE_MAY_DESTRUCT &&
        !(call->symbol && call->symbol->flags & SYMBOL_IS_REFERENCE))
        mark_unknown(walk, call);
    if (use & USE_WRITE || (use && function && call->symbol->flags & SYMBOL_IS_REFERENCE))
        record_access(walk, call, (Location){0}, use);
    if (kind == FUNCTION_PURE || kind == FUNCTION_TRANSCENDENTAL)
        return;
    const Effects *callee = function ? get_effects(function) : NULL;
    if (function)
        add_unique(walk.effects->callees, function);
    if (callee)
        EACH (const Node, nested, callee->callees)
            add_unique(walk.effects->callees, nested);
    bool is_too_large =
        callee && walk.effects->accesses->len + callee->accesses->len > MAX_ACCESSES;
    if (!callee || callee->unknown || is_too_large || call->symbol->flags & SYMBOL_IS_VIRTUAL)
        mark_unknown(walk, call);
    if (callee && !is_too_large)
        EACH (const Access, access, callee->accesses)
            record_callee_access(walk, call, callee, access);
}

/* Returns whether `initializer` has one value for the lifetime of the variable that it defines. */
static bool is_stable_initializer(Walk walk, const Node *initializer, bool is_reference) {
    EACH_NODE (node, initializer) {
        const Symbol *variable = get_variable(node);
        bool is_address =
            node->type.category == TYPE_ARRAY || (is_reference && node == initializer);
        bool is_index = false;
        EACH (const Node, statement, walk.loops)
            is_index |= statement->loop->index == variable;
        if (variable && !is_index && !is_address && may_modify_variable(walk.effects, variable))
            return false;
    }
    return is_pure(initializer);
}

static void visit_variable(Walk walk, const Node *node) {
    const Symbol *variable = node->symbol;
    const Node *initializer = get_initializer(node);
    bool is_reference = variable->flags & SYMBOL_IS_REFERENCE;
    EACH (const Node, operand, node->children)
        visit_node(walk, operand, USE_READ);
    if (variable->flags & SYMBOL_IS_STATIC)
        return;
    g_hash_table_add(walk.effects->locals, (void *)variable);
    if (node->flags & NODE_MAY_DESTRUCT && !is_reference)
        mark_unknown(walk, node);
    /* A constructor may keep the address of its object. */
    if (!is_scalar_type(variable->type))
        EACH_NODE (part, node)
            if (part->flags & NODE_MAY_DESTRUCT)
                g_hash_table_add(walk.effects->escaped, (void *)variable);
    if (initializer && is_reference)
        mark_escaped(walk, initializer);
    if (walk.records_definitions && initializer && !(variable->flags & SYMBOL_IS_PARAMETER) &&
        !mentions_symbol(initializer, variable) &&
        (is_reference ? is_lvalue(initializer) : !may_modify_variable(walk.effects, variable)) &&
        is_stable_initializer(walk, initializer, is_reference))
        g_hash_table_insert(walk.effects->definitions, (void *)variable, (void *)initializer);
}

static void visit_loop(Walk walk, const Node *node) {
    visit_node(walk, get_child(node, 0), USE_READ);
    GPtrArray *loops = copy_array(walk.loops);
    add(loops, node);
    walk.loops = loops;
    for (guint i = 1; i < node->children->len; i++)
        visit_node(walk, get_child(node, i), USE_READ);
}

static bool is_conditional_child(const Node *node, guint index) {
    return node->kind == NODE_FOR || node->kind == NODE_WHILE ||
           (index &&
            (node->kind == NODE_IF || node->kind == NODE_CONDITIONAL || node->kind == NODE_SWITCH ||
             node->operation == OPERATOR_AND || node->operation == OPERATOR_OR));
}

static void visit_children(Walk walk, const Node *node, int use) {
    bool is_opaque = node->kind == NODE_OPAQUE || node->kind == NODE_LAMBDA ||
                     node->kind == NODE_ASSEMBLY || node->kind == NODE_NEW ||
                     node->kind == NODE_LABEL;
    if (is_opaque || use & USE_WRITE)
        mark_unknown(walk, node);
    if ((is_opaque && node->kind != NODE_NEW) || use & USE_WRITE)
        EACH_NODE (descendant, node)
            if (get_variable(descendant))
                mark_escaped(walk, descendant);
    EACH (const Node, child, node->children) {
        Walk inner = walk;
        inner.is_conditional |= is_conditional_child(node, child_index);
        visit_node(inner, child, USE_READ);
        walk.is_conditional |= node->kind == NODE_BLOCK &&
                               (has_jump(child, NODE_CONTINUE) || has_jump(child, NODE_BREAK));
    }
}

/* `sizeof` evaluates the extent of a variable-length array. */
static bool has_assignment(const Node *root) {
    EACH_NODE (node, root)
        if (node->flags & NODE_ASSIGNS)
            return true;
    return false;
}

static void visit_node(Walk walk, const Node *node, int use) {
    const Node *operand = get_child(node, 0);
    EACH (const Directive, directive, node->directives)
        walk.atomic = directive->leaves & LEAF_ATOMIC ? directive : walk.atomic;
    if (is_lvalue(node)) {
        visit_lvalue(walk, node, use);
    } else if (node->flags & NODE_ASSIGNS) {
        int target_use = USE_WRITE | (is_plain_assignment(node) ? 0 : USE_READ);
        if (node->kind == NODE_BINARY)
            visit_node(walk, get_child(node, 1), USE_READ);
        Access *store = is_lvalue(operand) ? visit_lvalue(walk, operand, target_use) : NULL;
        if (store)
            store->assignment = node;
        else
            visit_node(walk, operand, target_use);
    } else if (node->operation == OPERATOR_ADDRESS) {
        visit_node(walk, operand, USE_ADDRESS);
        mark_escaped(walk, operand);
        /* A caller could not replace its argument by a copy. */
        if (walk.effects->root->kind == NODE_FUNCTION && get_variable(operand) &&
            operand->symbol->flags & SYMBOL_IS_REFERENCE && is_arithmetic(operand))
            mark_unknown(walk, node);
    } else if (node->kind == NODE_CALL) {
        visit_call(walk, node, use);
    } else if (node->kind == NODE_VARIABLE) {
        visit_variable(walk, node);
    } else if (node->loop) {
        visit_loop(walk, node);
    } else if (node->kind != NODE_SIZEOF || has_assignment(node)) {
        visit_children(walk, node, use);
    }
}

/* The first pass finds the modified variables, on which the definitions of the second depend. */
const Effects *get_effects(const Node *root) {
    static GHashTable *cache;
    cache = cache ? cache : g_hash_table_new(NULL, NULL);
    if (g_hash_table_contains(cache, root))
        return g_hash_table_lookup(cache, root); /* null in a recursive call */
    if (root->kind == NODE_FUNCTION)
        g_hash_table_insert(cache, (void *)root, NULL);
    Effects *effects = NEW(Effects, root, g_ptr_array_new(), g_hash_table_new(NULL, NULL),
                           g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
                           g_hash_table_new(NULL, NULL), g_ptr_array_new());
    Walk walk = {effects, g_ptr_array_new()};
    visit_node(walk, root, USE_READ);
    if (g_hash_table_size(effects->locals)) {
        g_ptr_array_set_size(effects->accesses, 0);
        walk.records_definitions = true;
        visit_node(walk, root, USE_READ);
    }
    g_hash_table_insert(cache, (void *)root, effects);
    return effects;
}

bool is_memory_access(const Effects *effects, const Access *access) {
    const Symbol *variable = access->location.variable;
    return !variable || (!is_local(effects, variable) && !is_scalar_type(variable->type));
}

bool uses_stack_objects(const Effects *effects, const GPtrArray *private_variables) {
    g_autoptr(GPtrArray) roots = copy_array(effects->callees);
    add(roots, effects->root);
    EACH (const Node, root, roots) {
        const Effects *own = root == effects->root ? effects : get_effects(root);
        EACH_NODE (node, root) {
            const Symbol *variable = node->symbol;
            bool is_own = (node->kind == NODE_VARIABLE &&
                           !(variable->flags & (SYMBOL_IS_STATIC | SYMBOL_IS_REFERENCE))) ||
                          has_item(private_variables, variable);
            if (is_own && (!is_scalar_type(variable->type) || has_escaped(own, variable)))
                return true;
        }
    }
    return false;
}

bool is_pure(const Node *expression) {
    const Effects *effects = get_effects(expression);
    EACH (const Access, access, effects->accesses)
        if (access->writes && !is_local(effects, access->location.variable))
            return false;
    return !effects->unknown;
}

bool reads_memory(const Node *expression) {
    const Effects *effects = get_effects(expression);
    EACH (const Access, access, effects->accesses)
        if (access->node->kind != NODE_NAME || !access->location.variable)
            return true;
    return effects->unknown;
}

bool is_invariant(const Effects *effects, const Node *expression) {
    EACH_NODE (node, expression) {
        const Symbol *variable = get_variable(node);
        if (variable && (is_local(effects, variable) || may_modify_variable(effects, variable)))
            return false;
    }
    return get_variable(expression) || is_pure(expression);
}

bool depends_on(const Effects *effects, const Node *expression, const Symbol *variable) {
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    add(pending, expression);
    EACH (const Node, root, pending)
        EACH_NODE (node, root) {
            const Node *definition = g_hash_table_lookup(effects->definitions, get_variable(node));
            if (node->symbol == variable)
                return true;
            if (definition)
                add_unique(pending, definition);
        }
    return false;
}
