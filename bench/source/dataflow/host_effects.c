#include "source/dataflow/host_effects.h"
#include "source/dependence/library.h"
#include "source/frontend/lexer.h"
#include "source/frontend/preprocessor.h"
#include "source/frontend/section_parser.h"

typedef struct {
    PointsTo *points_to;
    const Node *function;
    HostEffects *effects;
    GHashTable *seen; /* the touches, constructs and callees of `effects` */
} Collector;

bool is_device_construct(const Directive *directive) {
    return directive->kind == DIRECTIVE_DATA || directive->leaves & LEAF_TARGET;
}

GPtrArray *list_directives_in(const Node *function, Span span) {
    const GPtrArray *all = function->file->directives;
    GPtrArray *found = g_ptr_array_new();
    guint low = 0, high = all->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (((const Directive *)all->pdata[middle])->span.begin < span.begin)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < all->len && ((const Directive *)all->pdata[low])->span.begin < span.end; low++)
        add(found, all->pdata[low]);
    return found;
}

static void add_once(const Collector *collector, GPtrArray *array, const void *item) {
    if (g_hash_table_add(collector->seen, (void *)item))
        add(array, item);
}

static void add_touches(const Collector *collector, const GPtrArray *origins, Touch touch) {
    static GHashTable *touches;
    touches = touches ? touches : g_hash_table_new(NULL, NULL);
    EACH (const Origin, origin, origins) {
        const char *key =
            text("%p %p %d %d %d", (const void *)origin, (const void *)touch.member,
                 touch.type.category, touch.type.size, touch.writes + 2 * touch.may_release);
        touch.origin = origin;
        if (!g_hash_table_contains(touches, key))
            g_hash_table_insert(touches, (void *)key, g_memdup2(&touch, sizeof touch));
        add_once(collector, collector->effects->touches, g_hash_table_lookup(touches, key));
    }
}

/* Touches what `node` points to; or, with `is_storage`, the object that it names. */
static void touch_node(const Collector *collector, const Node *node, bool is_storage, Touch touch) {
    g_autoptr(GPtrArray) origins = g_ptr_array_new();
    (is_storage ? find_storage : find_pointees)(
        &(OriginQuery){collector->points_to, collector->function, origins}, node);
    add_touches(collector, origins, touch);
}

static bool is_pointer_or_array(const Node *node) {
    return node->type.category == TYPE_POINTER || node->type.category == TYPE_ARRAY;
}

static void add_callee_effects(const Collector *collector, const Node *call, const Node *callee) {
    HostEffects *effects = collector->effects;
    const HostEffects *inner = get_host_effects(collector->points_to, callee, callee);
    if (!inner) {
        effects->obstacle = effects->obstacle ? effects->obstacle : call; /* a recursive call */
        return;
    }
    add_once(collector, effects->callees, callee);
    EACH (const Node, nested, inner->callees)
        add_once(collector, effects->callees, nested);
    EACH (const Directive, construct, inner->constructs)
        add_once(collector, effects->constructs, construct);
    EACH (const Touch, touch, inner->touches) {
        const Symbol *symbol = touch->origin->site;
        bool is_parameter = touch->origin->kind == ORIGIN_PARAMETER;
        const Node *argument = is_parameter ? find_call_argument(call, callee, symbol) : NULL;
        g_autoptr(GPtrArray) origins = g_ptr_array_new();
        if (argument)
            touch_node(collector, argument, symbol->flags & SYMBOL_IS_REFERENCE, *touch);
        else if (is_parameter)
            resolve_origin(&(OriginQuery){collector->points_to, NULL, origins}, touch->origin);
        else if (touch->origin->kind != ORIGIN_VARIABLE || symbol->file != callee->file ||
                 symbol->flags & SYMBOL_IS_STATIC || !span_contains(callee->span, symbol->span))
            add(origins, touch->origin);
        add_touches(collector, origins, *touch);
    }
    effects->unknown_call = effects->unknown_call ? effects->unknown_call : inner->unknown_call;
    effects->obstacle = effects->obstacle ? effects->obstacle : inner->obstacle;
    effects->assigns_pointers |= inner->assigns_pointers;
    effects->calls_exit |= inner->calls_exit;
    effects->may_throw |= inner->may_throw;
    effects->has_guarded_exit |= inner->has_guarded_exit;
}

static void visit_node(const Collector *collector, const Node *node, bool is_accessed, bool writes);

static void visit_library_call(const Collector *collector, const Node *call, bool writes) {
    const Node *swapped[2];
    const char *name = call->symbol->name;
    collector->effects->calls_exit |= equal(name, "exit");
    collector->effects->may_throw |= equal(name, "at");
    if (match_swap(call, swapped)) {
        collector->effects->assigns_pointers = true;
        for (int i = 0; i < 2; i++)
            touch_node(collector, swapped[i], true,
                       (Touch){.member = is_pointer_or_array(swapped[i]) ? NULL : text("data()"),
                               .type = swapped[i]->type,
                               .writes = true});
    } else if (get_method_object(call, "operator[]") || get_method_object(call, "at")) {
        touch_node(collector, call, true, (Touch){.type = call->type, .writes = writes});
    } else if (!get_method_object(call, name) || equal(name, "operator<<")) {
        EACH (const Node, operand, call->children)
            if (operand->symbol != call->symbol && is_pointer_or_array(operand))
                touch_node(
                    collector, operand, false,
                    (Touch){.may_release = is_deallocator(call->symbol),
                            .writes = !reads_argument_only(call->symbol, operand_index - 1)});
    }
}

static void visit_call(const Collector *collector, const Node *call, bool writes) {
    HostEffects *effects = collector->effects;
    const Node *callee = get_callee(call);
    /* These members of a container access none of its elements. */
    for (const char *const *name = LIST("data", "size", "empty"); *name; name++)
        if (!callee && is_self_contained(call->symbol) && get_method_object(call, *name)) {
            const Node *object = get_method_object(call, *name);
            visit_node(collector, object, is_pointer_or_array(object), false);
            return;
        }
    EACH (const Node, operand, call->children)
        visit_node(collector, operand, is_scalar_type(operand->type) || callee, false);
    if (callee) {
        add_callee_effects(collector, call, callee);
        if (call->symbol->flags & SYMBOL_IS_REFERENCE)
            touch_node(collector, call, true, (Touch){.type = call->type, .writes = writes});
    } else if (is_self_contained(call->symbol)) {
        visit_library_call(collector, call, writes);
    } else {
        effects->unknown_call = effects->unknown_call ? effects->unknown_call : call;
        effects->may_throw = true;
        if (!effects->obstacle && call->symbol &&
            equal(call->symbol->name, "omp_set_default_device"))
            effects->obstacle = call;
        EACH (const Node, operand, call->children) {
            const Node *value = operand->kind == NODE_MEMBER && operand->symbol == call->symbol
                                    ? get_child(operand, 0)
                                    : operand;
            if (value && value->type.category != TYPE_INTEGER && value->type.category != TYPE_REAL)
                touch_node(collector, value, !is_pointer_or_array(value),
                           (Touch){.may_release = true, .writes = true});
        }
    }
}

static void visit_node(const Collector *collector, const Node *node, bool is_accessed,
                       bool writes) {
    HostEffects *effects = collector->effects;
    bool is_member = (node->kind == NODE_MEMBER || node->kind == NODE_NAME) && node->symbol &&
                     node->symbol->kind == SYMBOL_FIELD,
         is_lvalue =
             get_variable(node) || is_member || node->kind == NODE_SUBSCRIPT ||
             is_operation(node, OPERATOR_DEREFERENCE) ||
             (node->kind == NODE_MEMBER && node->symbol && node->symbol->kind == SYMBOL_VARIABLE);
    if (node->kind == NODE_CALL) {
        visit_call(collector, node, writes);
        return;
    }
    for (guint i = 1; node->kind == NODE_IF && i < node->children->len; i++) {
        const HostEffects *branch =
            get_host_effects(collector->points_to, collector->function, get_child(node, i));
        effects->has_guarded_exit |= branch->calls_exit || branch->may_throw;
    }
    /* A destructor and a range-based loop access memory without a node that shows it. */
    bool is_range_loop = node->kind == NODE_WHILE && get_child(node, 0)->kind == NODE_VARIABLE;
    if (node->kind == NODE_LABEL || node->kind == NODE_ASSEMBLY || node->kind == NODE_LAMBDA ||
        is_range_loop || (node->kind == NODE_OPAQUE && node->children->len))
        effects->obstacle = effects->obstacle ? effects->obstacle : node;
    if (node->kind == NODE_VARIABLE && node->flags & NODE_MAY_DESTRUCT &&
        !(node->symbol->flags & SYMBOL_IS_REFERENCE))
        effects->unknown_call = effects->unknown_call ? effects->unknown_call : node;
    if (is_lvalue && is_accessed && (node->type.category != TYPE_ARRAY || writes)) {
        touch_node(collector, node, true,
                   (Touch){.member = is_member ? node->symbol->name : NULL,
                           .type = node->type,
                           .writes = writes});
        effects->assigns_pointers |= writes && node->type.category == TYPE_POINTER;
    }
    EACH (const Node, child, node->children) {
        bool is_object = node->operation == OPERATOR_ADDRESS ||
                         (is_lvalue && (child->type.category == TYPE_ARRAY ||
                                        child->type.category == TYPE_OTHER));
        visit_node(collector, child, !is_object,
                   node->flags & NODE_ASSIGNS ? !child_index : writes && !is_lvalue);
    }
}

bool are_distinct_types(const Node *function, Type a, Type b) {
    return is_scalar_type(a) && is_scalar_type(b) && a.size != 1 && b.size != 1 &&
           a.category != b.category && function->file->unit->has_strict_aliasing;
}

static void touch_value(const Collector *collector, const HostValue *value, bool is_storage,
                        Touch touch) {
    g_autoptr(GPtrArray) origins = g_ptr_array_new();
    (is_storage ? find_value_storage : find_value_pointees)(
        &(OriginQuery){collector->points_to, collector->function, origins}, value);
    add_touches(collector, origins, touch);
}

static void touch_bound(const Collector *collector, const HostValue *bound) {
    if (bound && bound->kind == VALUE_MEMBER && !equal(bound->name, "size()"))
        touch_value(collector, bound, true,
                    (Touch){.member = bound->name, .type = {TYPE_INTEGER, sizeof(int)}});
    else if (bound && bound->kind > VALUE_MEMBER)
        touch_bound(collector, bound->left), touch_bound(collector, bound->right);
}

/* Touches whatever an expression that is not parsed may read through the variable `name`. */
static void touch_name(const Collector *collector, const Directive *directive, const char *name) {
    const Symbol *variable = resolve_name(collector->function, directive->span.begin, name);
    if (variable && variable->type.category != TYPE_INTEGER && variable->type.category != TYPE_REAL)
        touch_value(collector, create_variable_value(variable), false, (Touch){0});
}

static void touch_clause_operands(const Collector *collector, const Directive *directive) {
    const Node *function = collector->function;
    bool reads_any_name = false;
    EACH (const Clause, clause, directive->clauses) {
        EACH (const ListItem, item, clause->items) {
            Section section = parse_section(function, directive, item);
            const Symbol *variable = section.pointer ? section.pointer->variable : NULL;
            reads_any_name |= item->is_section && !section.pointer;
            touch_bound(collector, section.lower), touch_bound(collector, section.length);
            if (clause->kind == CLAUSE_FIRSTPRIVATE && variable && !is_scalar_type(variable->type))
                touch_name(collector, directive, item->name);
        }
        g_autoptr(GArray) tokens = tokenize(clause->items->len ? "" : clause->text);
        for (guint i = 1; i < tokens->len; i++) {
            const char *name = get_token(tokens, i)->text;
            touch_name(collector, directive, name);
            reads_any_name |=
                find_macro(function->file->unit, name, function->file, directive->span.begin) &&
                !is_constant_macro(function, directive->span.begin, name);
        }
    }
    for (guint i = 0; reads_any_name && directive->identifiers && i < directive->identifiers->len;
         i++)
        touch_name(collector, directive, directive->identifiers->pdata[i]);
}

GPtrArray *list_clause_touches(PointsTo *points_to, const Node *function,
                               const Directive *directive) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    HostEffects effects = {g_ptr_array_new()};
    touch_clause_operands(&(Collector){points_to, function, &effects, seen}, directive);
    return effects.touches;
}

/* A construct accesses what it maps, even if its body does not. */
static void visit_directive(const Collector *collector, const Directive *directive) {
    HostEffects *effects = collector->effects;
    touch_clause_operands(collector, directive);
    if (!is_device_construct(directive))
        return;
    add_once(collector, effects->constructs, directive);
    EACH (const Clause, clause, directive->clauses)
        EACH (const ListItem, item, clause->items) {
            g_autoptr(GPtrArray) origins = g_ptr_array_new();
            const HostValue *pointer = parse_section(collector->function, directive, item).pointer;
            const Symbol *variable =
                resolve_name(collector->function, directive->span.begin, item->name);
            OriginQuery query = {collector->points_to, collector->function, origins};
            if (clause->kind & (CLAUSES_PRIVATIZING | CLAUSE_SHARED))
                continue;
            if (pointer || (variable && variable->type.category != TYPE_OTHER && item->is_section))
                find_value_pointees(&query, pointer ? pointer : create_variable_value(variable));
            if (!pointer && clause->kind & (CLAUSE_MAP | CLAUSE_UNKNOWN))
                find_value_pointees(&query, create_integer_value(0)); /* any that has escaped */
            add_touches(collector, origins, (Touch){0});
        }
}

const HostEffects *get_host_effects(PointsTo *points_to, const Node *function, const Node *root) {
    static GHashTable *cache;
    cache = cache ? cache : g_hash_table_new(NULL, NULL);
    if (g_hash_table_contains(cache, root))
        return g_hash_table_lookup(cache, root); /* null in a recursive call */
    if (root == function)
        g_hash_table_insert(cache, (void *)root, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Collector collector = {
        points_to, function,
        NEW(HostEffects, g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new()), seen};
    visit_node(&collector, root, true, false);
    g_autoptr(GPtrArray) directives = list_directives_in(function, root->span);
    EACH (const Directive, directive, root->directives)
        if (!directive->is_standalone)
            add(directives, directive);
    EACH (const Directive, directive, directives) {
        visit_directive(&collector, directive);
        /* Another thread may access an array after a barrier or in a task. */
        if (directive->kind != DIRECTIVE_OTHER)
            continue;
        bool is_in_region = false;
        EACH (const Directive, outer, directives)
            is_in_region |= outer->leaves & LEAF_TARGET && outer->statement &&
                            span_contains(outer->statement->span, directive->span);
        if (!is_in_region && !collector.effects->obstacle)
            collector.effects->obstacle = directive->statement ? directive->statement : root;
    }
    g_hash_table_insert(cache, (void *)root, collector.effects);
    return collector.effects;
}
