#include "source/dependence/dependence.h"
#include "source/dependence/aliases.h"
#include "source/dependence/integer_updates.h"
#include "source/dependence/locations.h"
#include "source/dependence/subscripts.h"
#include "source/dependence/updates.h"

/* Bounds the time for a long body. */
enum { MAX_TESTED_PAIRS = 2000 };

/* Returns one access for each distinct way in which the loop touches memory that outlives an
 * iteration. */
static GPtrArray *list_shared_accesses(const Effects *effects, const Node *loop,
                                       const GPtrArray *ignored) {
    GPtrArray *accesses = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const Effects *own = get_effects(loop);
    EACH (const Access, access, effects->accesses) {
        const Symbol *variable = access->location.variable;
        if (!has_item(access->loops, loop) || is_local(own, variable) ||
            has_item(ignored, variable))
            continue;
        bool is_repeatable = access->node->kind != NODE_CALL && !access->atomic;
        if (!is_repeatable ||
            g_hash_table_add(seen,
                             (void *)text("%p %d%d%d %p", (const void *)access->loops,
                                          access->reads, access->writes, access->is_conditional,
                                          (const void *)get_expression_key(access->node))))
            add(accesses, access);
    }
    return accesses;
}

/* Returns the operator of an atomic update whose old value the program does not use; or none. */
static Operator get_atomic_operator(const Access *access) {
    if (!access->atomic || !access->assignment ||
        !is_arithmetic(get_child(access->assignment, 0)) ||
        find_clause(access->atomic, ~CLAUSE_UPDATE) || access->atomic->is_embedded)
        return OPERATOR_NONE;
    return match_update(access->assignment, get_child(access->assignment, 0));
}

/* `x = x + e` also reads x. That read belongs to the update. */
static const Access *find_atomic_store(const GPtrArray *accesses, const Access *access) {
    if (access->atomic && !access->writes && access->node->kind != NODE_CALL)
        EACH (const Access, store, accesses)
            if (store->atomic == access->atomic && store->writes &&
                get_expression_key(store->node) == get_expression_key(access->node))
                return store;
    return access;
}

static Preconditions check_pair(const Target *target, const Effects *effects, const Access *a,
                                const Access *b, guint level) {
    Preconditions result = {0};
    bool has_same_base = have_same_base(&a->location, &b->location);
    if (!has_same_base && a != b)
        return check_disjoint(target, effects, a, b);
    DependenceKind kind =
        has_same_base ? test_subscripts(target, effects, a, b, level, &result) : DEPENDENCE_UNKNOWN;
    const char *index = ((const Node *)a->loops->pdata[level])->loop->index->name;
    Operator operation = get_atomic_operator(a);
    if (kind && operation && operation == get_atomic_operator(b)) {
        bool is_exact =
            a->type.category == TYPE_INTEGER &&
            require_integer_updates(target, a->assignment, get_child(a->assignment, 0), &result) &&
            require_integer_updates(target, b->assignment, get_child(b->assignment, 0), &result);
        if (!is_exact && !target->file->unit->allows_reassociation)
            require_assumption(
                &result, ASSUME_REASSOCIATION,
                text("the atomic updates of %s may be reordered", get_access_name(a)));
    } else if (kind == DEPENDENCE_UNKNOWN) {
        require_assumption(&result, ASSUME_INDEPENDENCE,
                           text("different values of %s touch different elements of %s", index,
                                get_access_name(a)));
    } else if (kind) {
        return refuse_because(REFUSAL_DEPENDENCE, "the loop over %s %s a dependence on %s", index,
                              kind == DEPENDENCE_CERTAIN ? "carries" : "may carry",
                              quote_node(a->node));
    }
    return result;
}

Preconditions check_independence(const Target *target, const Effects *effects, const Node *loop,
                                 const GPtrArray *ignored) {
    Preconditions result = {0};
    const Node *unknown = get_effects(loop)->unknown;
    if (unknown)
        return refuse_because(REFUSAL_UNSUPPORTED, "the effects of `%s` at line %d are unknown",
                              quote_node(unknown), get_node_line(unknown));
    g_autoptr(GPtrArray) accesses = list_shared_accesses(effects, loop, ignored);
    guint pair_count = 0, level;
    EACH (const Access, store, accesses)
        EACH (const Access, other, accesses) {
            if (!store->writes || (other->writes && other_index < store_index))
                continue;
            pair_count += have_same_base(&store->location, &other->location);
            if (pair_count > MAX_TESTED_PAIRS)
                return refuse_because(REFUSAL_UNSUPPORTED,
                                      "its loop has over %d pairs of accesses to test",
                                      MAX_TESTED_PAIRS);
            g_ptr_array_find((GPtrArray *)store->loops, loop, &level);
            if (!require_all(&result, check_pair(target, effects, store,
                                                 find_atomic_store(accesses, other), level)))
                return result;
        }
    return result;
}

const char *find_certain_conflict(const Target *target, const Effects *effects, const Node *loop,
                                  const GPtrArray *ignored) {
    g_autoptr(GPtrArray) accesses = list_shared_accesses(effects, loop, ignored);
    guint pair_count = 0, level;
    EACH (const Access, store, accesses)
        EACH (const Access, load, accesses) {
            if (!store->writes || !load->reads || store->is_conditional || load->is_conditional ||
                store->atomic || !is_memory_access(effects, store) ||
                find_listing_clause_in(target->chain, CLAUSE_REDUCTION,
                                       get_variable(store->location.base)) ||
                !have_same_base(&store->location, &load->location) ||
                ++pair_count > MAX_TESTED_PAIRS)
                continue;
            g_ptr_array_find((GPtrArray *)store->loops, loop, &level);
            if (test_subscripts(target, effects, store, load, level, &(Preconditions){0}) ==
                DEPENDENCE_CERTAIN)
                return text("one iteration writes %s while another reads %s",
                            quote_node(store->node), quote_node(load->node));
        }
    return NULL;
}
