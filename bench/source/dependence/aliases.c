#include "source/dependence/aliases.h"
#include "source/dependence/host_values.h"
#include "source/dependence/library.h"
#include "source/dependence/locations.h"
#include "source/dependence/ranges.h"
#include "source/frontend/variance.h"

const char *get_access_name(const Access *access) {
    return quote_node(access->location.base ? access->location.base : access->node);
}

/* A character type or one with the attribute `may_alias` may alias anything, and a member of a
 * union may alias its siblings. */
static bool have_incompatible_types(const Target *target, const Access *a, const Access *b) {
    if (!target->file->unit->has_strict_aliasing || a->type.category == b->type.category)
        return false;
    for (int i = 0; i < 2; i++) {
        const Access *access = i ? b : a;
        if (access->location.ends_in_union || !is_scalar_type(access->type) ||
            (access->type.category == TYPE_INTEGER && access->type.size == 1))
            return false;
    }
    EACH (const SourceFile, file, target->file->unit->files)
        if (g_hash_table_contains(file->identifiers, text("may_alias")) ||
            g_hash_table_contains(file->identifiers, text("__may_alias__")))
            return false;
    return true;
}

/* Returns the pointer variable that is the location's base, if its function never changes it. */
static const Symbol *get_fixed_pointer(const Target *target, const Location *location) {
    const Effects *function = get_effects(target->function);
    const Symbol *pointer = location->variable ? NULL : get_variable(location->base);
    return pointer && !(pointer->flags & SYMBOL_IS_REFERENCE) && is_local(function, pointer) &&
                   !may_modify_variable(function, pointer)
               ? pointer
               : NULL;
}

/* Returns whether every build compiles the host code of the target's function in the same way. */
static bool has_invariant_host_code(const Target *target) {
    Span body = get_last_child(target->function)->span;
    Preconditions variance = pin_text(target, target->file, (Span){body.begin, target->span.begin});
    require_all(&variance, pin_text(target, target->file, (Span){target->span.end, body.end}));
    return !variance.refusal && !variance.pins;
}

static bool is_fresh_allocation(const Target *target, const Symbol *pointer) {
    EACH_NODE (node, target->function) {
        const Node *value =
            node->kind == NODE_VARIABLE && node->symbol == pointer ? get_initializer(node) : NULL;
        while (value && value->kind == NODE_CAST)
            value = get_last_child(value);
        if (value && !(pointer->flags & SYMBOL_IS_PARAMETER))
            return (value->kind == NODE_NEW && value->children->len == 1 &&
                    is_arithmetic(get_child(value, 0))) ||
                   (value->kind == NODE_CALL && is_allocator(value->symbol));
    }
    return false;
}

bool is_function_owned_array(const Target *target, const Symbol *variable) {
    const Effects *function = get_effects(target->function);
    return is_local(function, variable) &&
           !(variable->flags & (SYMBOL_IS_PARAMETER | SYMBOL_IS_REFERENCE)) &&
           (variable->type.category == TYPE_ARRAY ||
            (!may_modify_variable(function, variable) && is_fresh_allocation(target, variable))) &&
           has_invariant_host_code(target);
}

/* Returns whether no pointer can lead to the storage that the region uses for `variable`. */
static bool is_unreachable(const Target *target, const Effects *effects, const Symbol *variable) {
    const Effects *function = get_effects(target->function);
    if (variable->flags & SYMBOL_IS_CONST || has_escaped(effects, variable))
        return variable->flags & SYMBOL_IS_CONST;
    return is_local(effects, variable) || has_item(target->private_variables, variable) ||
           (is_scalar_type(variable->type) && !is_mapped_scalar(target, variable)) ||
           (is_local(function, variable) && !has_escaped(function, variable) &&
            has_invariant_host_code(target));
}

/* A macro in the position of `restrict` may be empty in another build. */
static bool is_always_restrict(const Target *target, const Symbol *pointer) {
    const SourceFile *file = pointer->file;
    if (!file || !(pointer->flags & SYMBOL_IS_RESTRICT) || file->unit->codebase->is_kernel)
        return pointer->flags & SYMBOL_IS_RESTRICT;
    guint name = file_find_token(file, pointer->name_offset),
          first = file_find_token(file, pointer->span.begin);
    for (guint i = first; i < name; i++)
        first = token_is(file->tokens, i, "*") ? i : first;
    for (guint i = token_is(file->tokens, name + 1, "[") ? name : first;
         i <= name + 2 && i < file_find_token(file, pointer->span.end); i++)
        if (is_variant_macro(target, get_token(file->tokens, i)->text))
            return false;
    return true;
}

static bool is_distinct_from(const Target *target, const Effects *effects, const Location *a,
                             const Location *b) {
    const Symbol *pointer = get_fixed_pointer(target, a), *other = get_fixed_pointer(target, b);
    if (a->variable) {
        /* `this` may point to any object, so a member is distinct only from another member. */
        bool are_named_objects = b->variable && a->variable->kind == b->variable->kind &&
                                 !(a->variable->flags & SYMBOL_SHARES_STORAGE);
        bool is_created_later = is_local(effects, a->variable) && b->base &&
                                (b->variable || is_invariant(effects, b->base));
        return are_named_objects || is_created_later ||
               is_unreachable(target, effects, a->variable);
    }
    if (!pointer || !(b->variable || other))
        return false;
    /* C17 6.7.3.1: the other pointer was passed in, so it is not based on the restrict one. */
    bool is_older = b->variable || other->flags & SYMBOL_IS_PARAMETER;
    bool is_restrict = pointer->flags & SYMBOL_IS_PARAMETER && is_always_restrict(target, pointer);
    return ((is_restrict && is_older) || (is_fresh_allocation(target, pointer) &&
                                          (is_older || is_fresh_allocation(target, other)))) &&
           (target->file->unit->codebase->is_kernel || has_invariant_host_code(target));
}

/* Returns the bound that lies further in the direction `sign`; or null if that is not known. */
static const Polynomial *choose_outer_bound(const Target *target, const Polynomial *a,
                                            const Polynomial *b, int sign,
                                            Preconditions *preconditions) {
    const Polynomial *difference = add_polynomials(a, -1, b);
    int leading_sign = get_leading_sign(difference);
    if (!require_nonnegative(target, NULL, scale_polynomial(difference, leading_sign), NULL,
                             preconditions))
        return NULL;
    return leading_sign == sign ? a : b;
}

/* The range of one base covers all accesses to it, so that each pair of bases needs one guard. */
static bool find_address_range(const Target *target, const Effects *effects,
                               const Location *location, AddressRange *range,
                               Preconditions *preconditions) {
    const Symbol *base = get_variable(location->base);
    *range = (AddressRange){location->base};
    if (!base || is_local(effects, base))
        return false;
    EACH (const Access, access, effects->accesses)
        if (access->location.is_unbounded && have_same_base(location, &access->location))
            return false;
    if (location->variable || location->is_referent)
        return !strstr(base->type.spelling, "[]") && !(base->flags & SYMBOL_SHARES_STORAGE) &&
               mentions_symbol(target->nest, base);
    if (base->type.category != TYPE_POINTER || !is_host_evaluable(target, location->base))
        return false;
    EACH (const Access, access, effects->accesses) {
        if (!have_same_base(location, &access->location))
            continue;
        const GPtrArray *subscripts = access->location.subscripts;
        if (!subscripts || !require_no_wrapping(target, effects, access, preconditions))
            return false;
        Bounds bounds =
            find_bounds(target, effects, subscripts->pdata[0], access->loops, 0, preconditions);
        bool is_first = !range->first;
        range->first =
            is_first ? bounds.low
                     : choose_outer_bound(target, range->first, bounds.low, -1, preconditions);
        range->last = is_first
                          ? bounds.high
                          : choose_outer_bound(target, range->last, bounds.high, 1, preconditions);
        if (!is_host_polynomial(target, range->first) || !is_host_polynomial(target, range->last))
            return false;
    }
    return true;
}

static bool holds_device_address(const Target *target, const Location *location) {
    return find_listing_clause_in(target->chain, CLAUSE_IS_DEVICE_PTR | CLAUSE_HAS_DEVICE_ADDR,
                                  get_variable(location->base));
}

static Preconditions check_bases(const Target *target, const Effects *effects, const Access *a,
                                 const Access *b) {
    Preconditions guarded = {0}, assumed = {0};
    Guard guard = {GUARD_DISJOINT};
    if (is_distinct_from(target, effects, &a->location, &b->location) ||
        is_distinct_from(target, effects, &b->location, &a->location))
        return guarded;
    if (find_address_range(target, effects, &a->location, &guard.ranges[0], &guarded) &&
        find_address_range(target, effects, &b->location, &guard.ranges[1], &guarded) &&
        holds_device_address(target, &a->location) == holds_device_address(target, &b->location)) {
        require_guard(&guarded, guard);
        return guarded;
    }
    const char *first = get_access_name(a), *second = get_access_name(b);
    bool is_ordered = strcmp(first, second) < 0;
    require_assumption(
        &assumed, ASSUME_INDEPENDENCE,
        text("%s and %s do not overlap", is_ordered ? first : second, is_ordered ? second : first));
    return assumed;
}

static const void *get_base_key(const Access *access) {
    return access->location.base ? (const void *)get_expression_key(access->location.base)
                                 : access->node;
}

Preconditions check_disjoint(const Target *target, const Effects *effects, const Access *a,
                             const Access *b) {
    static GHashTable *cache;
    cache = cache ? cache : g_hash_table_new(NULL, NULL);
    if (have_incompatible_types(target, a, b))
        return (Preconditions){0};
    const char *key =
        text("%p %p %p %p %d %p %p %d", (const void *)target, (const void *)effects,
             (const void *)a->location.variable, get_base_key(a), a->location.is_referent,
             (const void *)b->location.variable, get_base_key(b), b->location.is_referent);
    if (!g_hash_table_contains(cache, key)) {
        Preconditions result = check_bases(target, effects, a, b);
        g_hash_table_insert(cache, (void *)key, g_memdup2(&result, sizeof result));
    }
    return *(const Preconditions *)g_hash_table_lookup(cache, key);
}

bool may_overwrite_start(const Target *target, const Effects *effects, const Node *statement) {
    EACH (const Access, read, effects->accesses) {
        if (!contains_node(statement->loop->start, read->node))
            continue;
        EACH (const Access, write, effects->accesses) {
            if (!write->writes || !contains_node(statement, write->node))
                continue;
            if (have_same_base(&read->location, &write->location))
                return true;
            Preconditions disjoint = check_disjoint(target, effects, read, write);
            if (disjoint.guards || disjoint.assumptions)
                return true;
        }
    }
    return false;
}
