#include "source/dataflow/points_to.h"
#include "source/dependence/library.h"

/* An expression whose value, or with `is_address` whose address, flows into a variable. A null
 * expression stands for an unknown pointer. */
typedef struct {
    const Node *expression, *function;
    bool is_address, is_argument;
} Flow;

struct PointsTo {
    GHashTable *flows;       /* for a variable, a member's name or a function, an array of Flow */
    GPtrArray *escapes;      /* of Flow: into memory, or into a call that cannot be analysed */
    GPtrArray *initializers; /* of Flow: into some member */
    GHashTable *escaped_sites;
};

/* The state of one search along the flows. */
typedef struct {
    OriginQuery *query;
    GHashTable *visited;
    const Node *call; /* whose result is being followed */
    bool is_local;    /* the search has not left the query's activation of its function */
} Search;

static bool is_pointer_or_array(const Node *node) {
    return node->type.category == TYPE_POINTER || node->type.category == TYPE_ARRAY;
}

const Node *get_callee(const Node *call) {
    return call->symbol && !(call->symbol->flags & SYMBOL_IS_VIRTUAL) && call->symbol->definition &&
                   call->symbol->definition->file
               ? call->symbol->definition
               : NULL;
}

const Node *find_call_argument(const Node *call, const Node *function, const Symbol *parameter) {
    guint count = 0, position = G_MAXUINT;
    EACH (const Node, declaration, function->children)
        if (declaration->kind == NODE_VARIABLE)
            position = declaration->symbol == parameter ? count : position, count++;
    /* The object of an operator is one more argument, and precedes the name of the operator. */
    bool has_object = function->symbol->flags & SYMBOL_IS_METHOD && call->value == count + 1;
    guint argument_count = (guint)call->value - has_object;
    bool is_infix = g_str_has_prefix(function->symbol->name, "operator") && !has_object &&
                    !(function->symbol->flags & SYMBOL_IS_METHOD);
    if (position >= argument_count || argument_count > call->children->len)
        return NULL;
    return get_child(call, is_infix && count == 2 && !position
                               ? 0
                               : call->children->len - argument_count + position);
}

bool match_swap(const Node *call, const Node *operands[2]) {
    if (call->kind != NODE_CALL || !is_self_contained(call->symbol) ||
        !equal(call->symbol->name, "swap"))
        return false;
    const Node *object = get_method_object(call, "swap");
    operands[0] = object ? object : get_child(call, 1), operands[1] = get_last_child(call);
    return operands[0];
}

/* Returns the key of the variable or the member that `lvalue` names; or null. */
static const void *get_flow_key(const Node *lvalue) {
    const Symbol *symbol =
        lvalue->kind == NODE_NAME || lvalue->kind == NODE_MEMBER || lvalue->kind == NODE_VARIABLE
            ? lvalue->symbol
            : NULL;
    return !symbol || symbol->flags & SYMBOL_SHARES_STORAGE ? NULL
           : symbol->kind == SYMBOL_FIELD                   ? (const void *)symbol->name
                                                            : symbol;
}

static void add_flow(PointsTo *points_to, const void *key, Flow flow) {
    if (key && !g_hash_table_contains(points_to->flows, key))
        g_hash_table_insert(points_to->flows, (void *)key, g_ptr_array_new());
    add(key ? g_hash_table_lookup(points_to->flows, key) : points_to->escapes,
        g_memdup2(&flow, sizeof flow));
}

/* After its address is taken, a pointer variable can be read and assigned anywhere. */
static void expose_variable(PointsTo *points_to, const Node *lvalue, const Node *function) {
    if (lvalue->type.category != TYPE_POINTER)
        return;
    add_flow(points_to, get_flow_key(lvalue), (Flow){NULL, function});
    add_flow(points_to, NULL, (Flow){lvalue, function});
}

static void record_binding(PointsTo *points_to, const Node *variable, Flow flow) {
    const Symbol *symbol = variable->symbol;
    flow.is_address = symbol && symbol->flags & SYMBOL_IS_REFERENCE &&
                      (variable->kind == NODE_VARIABLE || flow.is_address);
    bool is_shared = !symbol || symbol->kind == SYMBOL_FIELD || symbol->flags & SYMBOL_IS_STATIC ||
                     (symbol->flags & SYMBOL_IS_REFERENCE && !flow.is_address);
    if (flow.is_address)
        expose_variable(points_to, flow.expression, flow.function);
    else if (!is_pointer_or_array(flow.expression))
        return;
    if (is_shared)
        add_flow(points_to, NULL, flow);
    if (flow.is_address || !symbol || !(symbol->flags & SYMBOL_IS_REFERENCE))
        add_flow(points_to, get_flow_key(variable), flow);
}

/* Returns whether the operands have been recorded as well. */
static bool record_call(PointsTo *points_to, const Node *call, const Node *function) {
    const Node *callee = get_callee(call), *swapped[2];
    if (match_swap(call, swapped)) {
        for (int i = 0; i < 2; i++)
            add_flow(points_to, get_flow_key(swapped[i]),
                     (Flow){swapped[!i], function, !is_pointer_or_array(swapped[i])});
    } else if (callee) {
        EACH (const Node, parameter, callee->children) {
            const Node *argument = parameter->kind == NODE_VARIABLE
                                       ? find_call_argument(call, callee, parameter->symbol)
                                       : NULL;
            if (argument)
                record_binding(points_to, parameter,
                               (Flow){argument, function, .is_argument = true});
        }
    } else if (is_self_contained(call->symbol) && equal(call->symbol->name, "posix_memalign")) {
        EACH_NODE (node, get_child(call, 1))
            if (is_operation(node, OPERATOR_ADDRESS))
                add_flow(points_to, get_flow_key(get_child(node, 0)), (Flow){call, function});
        return true;
    }
    bool is_known = callee ? !(callee->symbol->flags & SYMBOL_IS_METHOD) &&
                                 !strstr(callee->symbol->type.spelling, "...")
                           : is_self_contained(call->symbol);
    EACH (const Node, operand, call->children) {
        bool is_method = operand->kind == NODE_MEMBER && operand->symbol == call->symbol;
        const Node *value = is_method ? get_child(operand, 0) : operand;
        if (is_known || !value ||
            (callee && is_pointer_or_array(value) && !is_method &&
             callee->symbol->flags & SYMBOL_IS_METHOD))
            continue;
        add_flow(points_to, NULL, (Flow){value, function, !is_pointer_or_array(value)});
        if (!callee && call->symbol && strchr(call->symbol->type.spelling, '&'))
            expose_variable(points_to, value, function);
    }
    return false;
}

static void record_flows(PointsTo *points_to, const Node *node, const Node *function) {
    const Node *first = get_child(node, 0), *last = get_last_child(node);
    if (node->kind == NODE_VARIABLE && get_initializer(node))
        record_binding(points_to, node, (Flow){last, function});
    else if (is_plain_assignment(node))
        record_binding(points_to, first, (Flow){last, function});
    else if (is_operation(node, OPERATOR_ADDRESS))
        expose_variable(points_to, first, function);
    else if (node->kind == NODE_RETURN && first)
        add_flow(points_to, function,
                 (Flow){first, function, function->symbol->flags & SYMBOL_IS_REFERENCE});
    else if (node->kind == NODE_CALL && record_call(points_to, node, function))
        return;
    if (node->kind == NODE_STATEMENT_EXPRESSION && is_pointer_or_array(node))
        EACH_NODE (operand, node)
            if (operand != node && operand->kind >= NODE_LITERAL && is_pointer_or_array(operand))
                add_flow(points_to, NULL, (Flow){operand, function});
    bool hides_operands =
        node->kind == NODE_INITIALIZER_LIST || node->kind == NODE_FUNCTION ||
        node->kind == NODE_OPAQUE || node->kind == NODE_LAMBDA || node->kind == NODE_ASSEMBLY ||
        node->kind == NODE_NEW ||
        (node->kind == NODE_CAST && !is_pointer_or_array(node) && node->type.category != TYPE_VOID);
    EACH (const Node, child, node->children) {
        bool is_callee = node->kind == NODE_CALL && child->symbol == node->symbol;
        if (hides_operands && is_pointer_or_array(child) && child->kind != NODE_VARIABLE) {
            add_flow(points_to, NULL, (Flow){child, function});
            add(points_to->initializers, NEW(Flow, child, function));
        }
        /* A function whose address is taken has callers that are not known. */
        if (child->kind == NODE_NAME && !is_callee && child->symbol && child->symbol->definition)
            EACH (const Node, parameter, child->symbol->definition->children)
                if (parameter->kind == NODE_VARIABLE)
                    add_flow(points_to, parameter->symbol,
                             (Flow){NULL, function, .is_argument = true});
        record_flows(points_to, child, function);
    }
}

PointsTo *analyze_pointers(const Codebase *codebase) {
    PointsTo *points_to =
        NEW(PointsTo, g_hash_table_new(NULL, NULL), g_ptr_array_new(), g_ptr_array_new());
    EACH (const TranslationUnit, unit, codebase->units)
        EACH (const Node, function, unit->functions)
            if (function->symbol &&
                (!function->symbol->definition || function->symbol->definition == function))
                record_flows(points_to, function, function);
    return points_to;
}

static void add_origin(Search search, Origin origin) {
    static GHashTable *origins;
    origins = origins ? origins : g_hash_table_new(NULL, NULL);
    const char *key = text("%d %p %p", origin.kind, origin.site, (const void *)origin.call);
    if (!g_hash_table_contains(origins, key))
        g_hash_table_insert(origins, (void *)key, g_memdup2(&origin, sizeof origin));
    if (g_hash_table_add(search.visited, (void *)key))
        add(search.query->origins, g_hash_table_lookup(origins, key));
}

static void search_pointees(Search search, const Node *expression);
static void search_storage(Search search, const Node *lvalue);

static void follow_flow(Search search, const Flow *flow) {
    if (search.query->functions)
        add_unique(search.query->functions, flow->function);
    if (flow->is_argument)
        search.call = NULL, search.is_local = false;
    if (!flow->expression)
        add_origin(search, (Origin){ORIGIN_UNKNOWN});
    else
        (flow->is_address ? search_storage : search_pointees)(search, flow->expression);
}

/* Returns whether some flow is an argument. */
static bool follow_flows(Search search, const void *key, bool skips_arguments) {
    const GPtrArray *flows = g_hash_table_lookup(search.query->points_to->flows, key);
    bool has_argument = false,
         is_new = g_hash_table_add(
             search.visited,
             (void *)text("%p %p %d", key, (const void *)search.call, search.is_local));
    for (guint i = 0; flows && is_new && i < flows->len; i++) {
        const Flow *flow = flows->pdata[i];
        has_argument |= flow->is_argument;
        if (!(flow->is_argument && skips_arguments))
            follow_flow(search, flow);
    }
    return has_argument || !is_new;
}

static void search_member(Search search, const char *name) {
    search.call = NULL, search.is_local = false;
    add_origin(search, (Origin){ORIGIN_STATIC});
    if (!g_hash_table_contains(search.query->points_to->flows, name))
        add_origin(search, (Origin){ORIGIN_UNKNOWN});
    follow_flows(search, name, false);
    if (g_hash_table_add(search.visited, search.query->points_to->initializers))
        EACH (const Flow, flow, search.query->points_to->initializers)
            follow_flow(search, flow);
}

/* Follows what a pointer variable holds, or what a reference is bound to. */
static void search_variable(Search search, const Symbol *variable) {
    if (variable->kind == SYMBOL_FIELD) {
        search_member(search, variable->name);
        return;
    }
    if (variable->flags & SYMBOL_IS_STATIC) {
        search.call = NULL, search.is_local = false;
        if (!(variable->flags & SYMBOL_IS_LIBRARY))
            add_origin(search, (Origin){ORIGIN_STATIC});
    }
    bool is_parameter = variable->flags & SYMBOL_IS_PARAMETER,
         stays_open = is_parameter && search.is_local && search.query->function;
    if (stays_open)
        add_origin(search, (Origin){ORIGIN_PARAMETER, variable});
    if (!follow_flows(search, variable, stays_open) && is_parameter && !stays_open)
        add_origin(search, (Origin){ORIGIN_UNKNOWN});
}

/* A container's elements count as its own storage, so a swap exchanges that. */
static void search_variable_storage(Search search, const Symbol *variable) {
    if (variable->flags & SYMBOL_IS_REFERENCE)
        search_variable(search, variable);
    else if (variable->kind == SYMBOL_FIELD)
        add_origin(search, (Origin){ORIGIN_UNKNOWN});
    else
        add_origin(search, (Origin){ORIGIN_VARIABLE, variable});
    if (variable->type.category == TYPE_OTHER && !(variable->flags & SYMBOL_IS_REFERENCE))
        follow_flows(search, variable, false);
}

static void search_call(Search search, const Node *call) {
    const Node *callee = get_callee(call);
    if (callee) {
        search.call = call, search.is_local = false;
        follow_flows(search, callee, false);
        return;
    }
    bool is_known = is_self_contained(call->symbol);
    const Node *object = call->symbol ? get_method_object(call, call->symbol->name) : NULL;
    if (is_known && object) {
        (is_pointer_or_array(object) ? search_pointees : search_storage)(search, object);
        return;
    }
    add_origin(search,
               is_known ? (Origin){ORIGIN_HEAP, call, search.call} : (Origin){ORIGIN_UNKNOWN});
    for (guint i = 1; is_known && !is_allocator(call->symbol) && i < call->children->len; i++)
        if (!equal(call->symbol->name, "posix_memalign"))
            search_pointees(search, get_child(call, i));
}

static void search_storage(Search search, const Node *lvalue) {
    const Node *object = get_child(lvalue, 0);
    if (get_variable(lvalue) || (lvalue->kind == NODE_MEMBER && !object && lvalue->symbol))
        search_variable_storage(search, lvalue->symbol);
    else if (lvalue->kind == NODE_MEMBER && lvalue->symbol &&
             lvalue->symbol->flags & (SYMBOL_IS_REFERENCE | SYMBOL_IS_STATIC))
        add_origin(search, (Origin){ORIGIN_UNKNOWN});
    else if (lvalue->kind == NODE_MEMBER && object && !is_pointer_or_array(object))
        search_storage(search, object);
    else if (lvalue->kind == NODE_CALL)
        search_call(search, lvalue);
    else if (lvalue->kind == NODE_MEMBER || lvalue->kind == NODE_SUBSCRIPT ||
             is_operation(lvalue, OPERATOR_DEREFERENCE))
        EACH (const Node, operand, lvalue->children)
            search_pointees(search, operand);
    else
        EACH (const Node, operand, lvalue->children)
            search_storage(search, operand);
    if (lvalue->kind == NODE_MEMBER && lvalue->symbol && lvalue->type.category == TYPE_OTHER)
        follow_flows(search, lvalue->symbol->name, false);
}

static void search_pointees(Search search, const Node *expression) {
    const Node *first = get_child(expression, 0);
    const Symbol *symbol = expression->symbol;
    bool is_named = get_flow_key(expression) && !(symbol->flags & SYMBOL_IS_REFERENCE);
    if (expression->kind == NODE_CALL)
        search_call(search, expression);
    else if (!is_pointer_or_array(expression) || expression->kind == NODE_LITERAL)
        return;
    else if (expression->type.category == TYPE_ARRAY &&
             !(symbol && symbol->flags & SYMBOL_IS_PARAMETER && is_named))
        search_storage(search, expression);
    else if (is_named)
        search_variable(search, symbol);
    else if (is_operation(expression, OPERATOR_ADDRESS))
        search_storage(search, first);
    else if (expression->kind == NODE_NEW && expression->children->len < 2)
        add_origin(search, (Origin){ORIGIN_HEAP, expression, search.call});
    else if (expression->kind == NODE_BINARY || expression->kind == NODE_CONDITIONAL ||
             (expression->kind == NODE_UNARY && expression->flags & NODE_ASSIGNS) ||
             (expression->kind == NODE_CAST && first &&
              (is_pointer_or_array(get_last_child(expression)) || first->kind == NODE_LITERAL)))
        EACH (const Node, operand, expression->children)
            search_pointees(search, operand->kind == NODE_CALL && !is_pointer_or_array(operand)
                                        ? create_literal(0)
                                        : operand);
    else
        add_origin(search, (Origin){ORIGIN_UNKNOWN});
}

static void search_value_storage(Search search, const HostValue *value);

static void search_value_pointees(Search search, const HostValue *value) {
    if (value->kind == VALUE_CAST)
        search_value_pointees(search, value->left);
    else if (value->kind == VALUE_VARIABLE && value->variable->type.category == TYPE_POINTER &&
             !(value->variable->flags & SYMBOL_IS_REFERENCE))
        search_variable(search, value->variable);
    else if (value->kind == VALUE_VARIABLE && value->variable->type.category != TYPE_POINTER)
        search_variable_storage(search, value->variable);
    else if (value->operation == OPERATOR_ADDRESS || equal(value->name, "data()"))
        search_value_storage(search, value->left);
    else if (value->kind != VALUE_MEMBER)
        add_origin(search, (Origin){ORIGIN_UNKNOWN});
    else if (g_hash_table_contains(search.query->points_to->flows, value->name))
        search_member(search, value->name);
    else /* it may be an array in the object */
        search_member(search, value->name), search_value_storage(search, value->left);
}

static void search_value_storage(Search search, const HostValue *value) {
    if (value->kind == VALUE_VARIABLE)
        search_variable_storage(search, value->variable);
    else if (value->left)
        (value->operation == OPERATOR_DEREFERENCE ? search_value_pointees
                                                  : search_value_storage)(search, value->left);
}

#define SEARCH(function, ...) \
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL); \
    function((Search){query, visited, .is_local = true}, __VA_ARGS__)

void find_pointees(OriginQuery *query, const Node *expression) {
    SEARCH(search_pointees, expression);
}

void find_storage(OriginQuery *query, const Node *lvalue) {
    SEARCH(search_storage, lvalue);
}

void find_value_pointees(OriginQuery *query, const HostValue *value) {
    SEARCH(search_value_pointees, value);
}

void find_value_storage(OriginQuery *query, const HostValue *value) {
    SEARCH(search_value_storage, value);
}

void resolve_origin(OriginQuery *query, const Origin *origin) {
    if (origin->kind != ORIGIN_PARAMETER) {
        add(query->origins, origin);
        return;
    }
    SEARCH(search_variable, origin->site);
}

static bool is_static_variable(const Origin *origin) {
    return origin->kind == ORIGIN_VARIABLE &&
           ((const Symbol *)origin->site)->flags & SYMBOL_IS_STATIC;
}

static bool has_origin_escaped(PointsTo *points_to, const Origin *origin) {
    if (!points_to->escaped_sites) {
        g_autoptr(GPtrArray) origins = g_ptr_array_new();
        g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
        points_to->escaped_sites = g_hash_table_new(NULL, NULL);
        EACH (const Flow, flow, points_to->escapes)
            follow_flow((Search){&(OriginQuery){points_to, NULL, origins}, visited}, flow);
        EACH (const Origin, escaped, origins)
            g_hash_table_add(points_to->escaped_sites,
                             (void *)text("%p %p", escaped->site, (const void *)escaped->call)),
                g_hash_table_add(points_to->escaped_sites, (void *)escaped->site);
    }
    GHashTable *sites = points_to->escaped_sites;
    return origin->kind < ORIGIN_VARIABLE || is_static_variable(origin) ||
           (origin->call ? g_hash_table_contains(sites, text("%p %p", origin->site, NULL)) ||
                               g_hash_table_contains(
                                   sites, text("%p %p", origin->site, (const void *)origin->call))
                         : g_hash_table_contains(sites, origin->site));
}

bool may_have_escaped(PointsTo *points_to, const GPtrArray *origins) {
    EACH (const Origin, origin, origins)
        if (has_origin_escaped(points_to, origin))
            return true;
    return false;
}

static bool may_stand_for(PointsTo *points_to, const Origin *a, const Origin *b) {
    return a->kind == ORIGIN_UNKNOWN  ? b->kind != ORIGIN_STATIC && has_origin_escaped(points_to, b)
           : a->kind == ORIGIN_STATIC ? is_static_variable(b)
                                      : a->site == b->site && (!a->call || a->call == b->call);
}

bool may_overlap(PointsTo *points_to, const GPtrArray *a, const GPtrArray *b) {
    EACH (const Origin, first, a)
        EACH (const Origin, second, b)
            if (may_stand_for(points_to, first, second) || may_stand_for(points_to, second, first))
                return true;
    return false;
}
