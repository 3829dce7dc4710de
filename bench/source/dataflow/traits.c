#include "source/dataflow/traits.h"
#include "source/dependence/aliases.h"
#include "source/dependence/library.h"
#include "source/dependence/ranges.h"
#include "source/dependence/strides.h"
#include "source/frontend/directive_summary.h"

typedef struct {
    const Target *target;
    Traits *traits;
    int shared_depth; /* the number of loops whose iterations go to different threads */
    guint simd_depth; /* the number of outer loops to which the directives give `simd` */
    bool is_gpu;
} TraitSearch;

static const Loop *get_access_loop(const Access *access, guint level) {
    return ((const Node *)access->loops->pdata[level])->loop;
}

/* What stands beside such a loop runs too seldom to be the cause of anything. */
static bool contains_long_loop(const Target *target, const Node *root) {
    EACH_NODE (node, root)
        if (node->loop ? !count_short_trips(target, node->loop, NULL)
                       : node->kind == NODE_FOR || node->kind == NODE_WHILE)
            return true;
    return false;
}

static bool is_in_innermost_loop(const Target *target, const Access *access) {
    return !contains_long_loop(target,
                               get_last_child(access->loops->pdata[access->loops->len - 1]));
}

static const char *describe_stride(const Effects *effects, const Access *access, const Loop *loop) {
    const GPtrArray *subscripts = access->location.subscripts;
    const Polynomial *stride =
        subscripts && subscripts->len
            ? get_stride(effects, subscripts->pdata[subscripts->len - 1], loop)
            : NULL;
    if (!stride)
        return "an irregular distance";
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    EACH_TERM (term, stride) {
        g_autoptr(GPtrArray) factors = g_ptr_array_new();
        gint64 magnitude = ABS(term->coefficient) * MAX(loop->step_value, 1);
        if (magnitude != 1 || !term->degree)
            add(factors, text("%" G_GINT64_FORMAT, magnitude));
        for (int i = 0; i < term->degree; i++)
            add(factors, term->factors[i]->node->name ? term->factors[i]->node->name
                                                      : quote_node(term->factors[i]->node));
        add(terms, join(factors, " * "));
    }
    return terms->len ? text("%s elements", join(terms, " + ")) : "a whole row";
}

static void note_access(const TraitSearch *search, const Access *access) {
    const Target *target = search->target;
    Traits *traits = search->traits;
    int depth = (int)access->loops->len;
    const Loop *next = get_access_loop(
        access, (guint)(search->is_gpu ? CLAMP(search->shared_depth, 1, depth) : depth) - 1);
    /* A store is named before a load, since no cache gathers stores. */
    bool is_strided = (!traits->strided || (access->writes && !traits->is_strided_store)) &&
                      classify_stride(target->effects, access, next) == STRIDE_LONG &&
                      is_in_innermost_loop(target, access);
    bool is_shared_by_threads = false, moves_in_inner_loop = false;
    if (is_strided)
        traits->is_strided_store = access->writes, traits->adjacent = NULL,
        traits->strided = get_access_name(access),
        traits->stride = describe_stride(target->effects, access, next);
    for (int level = 0; level < depth; level++) {
        const Loop *loop = get_access_loop(access, (guint)level);
        Stride stride = classify_stride(target->effects, access, loop);
        if (is_strided && stride == STRIDE_SHORT)
            traits->adjacent = loop->index->name;
        is_shared_by_threads |=
            level < MAX(search->shared_depth, target->declared) && stride == STRIDE_ZERO;
        moves_in_inner_loop |= level >= target->declared && stride != STRIDE_ZERO;
        traits->long_loop |=
            level >= search->shared_depth && !count_short_trips(target, loop, NULL);
    }
    if (is_shared_by_threads && moves_in_inner_loop && !access->writes && !traits->reloaded)
        traits->reloaded = get_access_name(access);
}

static void note_accesses(const TraitSearch *search) {
    const Effects *effects = search->target->effects;
    g_autoptr(GHashTable) loaded = g_hash_table_new(NULL, NULL);
    EACH (const Access, access, effects->accesses) {
        if (!is_memory_access(effects, access) || access->node->kind == NODE_CALL ||
            access->node->kind == NODE_NAME)
            continue;
        if (access->loops->len && !access->atomic)
            note_access(search, access);
        int copy_count =
            access->reads && g_hash_table_add(loaded, (void *)get_expression_key(access->node));
        for (guint level = (guint)MIN(search->shared_depth, (int)search->target->loops->len);
             level < access->loops->len; level++)
            copy_count = MIN(
                copy_count *
                    MAX(count_short_trips(search->target, get_access_loop(access, level), NULL), 1),
                G_MAXINT16);
        search->traits->loads += copy_count;
    }
}

static void note_math_calls(Traits *traits, const Node *root, GPtrArray *names) {
    EACH_NODE (node, root)
        if (node->kind == NODE_CALL && classify_function(node->symbol) == FUNCTION_TRANSCENDENTAL) {
            traits->math_calls++;
            add_unique(names, node->symbol->name);
        }
}

static void note_sum(const TraitSearch *search, const Access *access) {
    const Node *update = access->assignment;
    if (search->traits->sum || !update ||
        (update->operation != OPERATOR_ADD && update->operation != OPERATOR_SUBTRACT) ||
        access->type.category != TYPE_REAL || access->atomic ||
        access->loops->len <= search->simd_depth || access->node->kind == NODE_CALL)
        return;
    const Node *statement = access->loops->pdata[access->loops->len - 1];
    if (count_short_trips(search->target, statement->loop, NULL) ||
        !is_in_innermost_loop(search->target, access) ||
        get_leaves(statement->directives) & LEAF_SIMD)
        return;
    /* The sum must be one location throughout the loop. */
    EACH_NODE (node, access->node)
        if (node->symbol == statement->loop->index ||
            is_local(get_effects(statement), node->symbol))
            return;
    search->traits->sum = quote_node(access->node),
    search->traits->summed_over = statement->loop->index->name;
}

static void note_atomic(const TraitSearch *search, const Access *access) {
    Traits *traits = search->traits;
    if (!access->atomic || !access->writes || traits->one_address ||
        is_local(search->target->effects, access->location.variable))
        return;
    traits->atomic =
        access->node->kind == NODE_CALL ? get_access_name(access) : quote_node(access->node);
    traits->one_address = true;
    EACH (const Node, statement, access->loops)
        traits->one_address &=
            !depends_on(search->target->effects, access->node, statement->loop->index);
}

const Traits *find_traits(const Target *target, const char *directives, bool is_gpu) {
    const DirectiveSummary *summary = summarize_directives(directives);
    Traits *traits = NEW(Traits, 0);
    int shared_depth =
        summary->collapse_depth + ((summary->inner_leaves & (LEAF_PARALLEL | LEAF_LOOP)) != 0);
    TraitSearch search = {target, traits, shared_depth,
                          summary->inner_leaves & LEAF_SIMD ? G_MAXUINT
                          : summary->leaves & LEAF_SIMD     ? (guint)shared_depth
                                                            : 0,
                          is_gpu};
    if (shared_depth < MIN(target->parallel_depth, (int)target->loops->len))
        traits->unshared = get_target_loop(target, shared_depth)->index->name;
    /* Where threads compute their own shares, no loop says what a thread's neighbour loads. */
    if (target->collapsed || !is_gpu)
        note_accesses(&search);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    note_math_calls(traits, target->nest, names);
    traits->brief =
        shared_depth <= (int)target->loops->len &&
        !contains_long_loop(target,
                            get_last_child(get_target_loop(target, shared_depth - 1)->statement));
    EACH (const Node, callee, target->effects->callees) {
        note_math_calls(traits, callee, names);
        traits->brief &= !contains_long_loop(target, callee);
    }
    traits->math = names->len ? join(names, ", ") : NULL;
    EACH (const Access, access, target->effects->accesses)
        note_sum(&search, access), note_atomic(&search, access);
    return traits;
}
