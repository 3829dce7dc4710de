#include "source/transform/tile_shared.h"
#include "source/dependence/aliases.h"
#include "source/dependence/host_values.h"
#include "source/dependence/locations.h"
#include "source/dependence/ranges.h"
#include "source/dependence/strides.h"
#include "source/frontend/type_names.h"
#include "source/transform/phases.h"
#include "source/transform/tile_layout.h"

typedef struct {
    LoopNest nest;
    const Effects *effects;
    Preconditions preconditions;
    GHashTable *substitutions; /* a NODE_TILE_ELEMENT for each tiled load */
    GPtrArray *loops;          /* of Loop: those of the body around the current statement */
    GPtrArray *formulas;       /* the declarations so far that follow from the indices */
    GPtrArray *indices;        /* the variables of those, and the indices */
    GHashTable *completed; /* the nodes that have run when the current top-level statement ends */
    bool is_harmful;       /* that statement cannot run for another team's iterations */
} TileSearch;

/* Requires that no store, or none among `nodes`, changes what `load` reads. */
static bool require_unchanged(const TileSearch *search, const Access *load, GHashTable *nodes,
                              Preconditions *preconditions) {
    EACH (const Access, store, search->effects->accesses) {
        if (!store->writes || !is_memory_access(search->effects, store))
            continue;
        if (have_same_base(&store->location, &load->location))
            return false;
        if (!nodes || g_hash_table_contains(nodes, store->node))
            require_all(preconditions,
                        check_disjoint(search->nest.target, search->effects, load, store));
    }
    return !preconditions->assumptions;
}

/* A team also runs its tiled loops for the iterations outside a triangle. */
static bool may_leave_array(const TileSearch *search, const Access *access) {
    const Target *target = search->nest.target;
    return target->triangle.bound && access->node->kind != NODE_NAME &&
           depends_on(search->effects, access->node, get_target_loop(target, 0)->index) &&
           depends_on(search->effects, access->node, get_target_loop(target, 1)->index);
}

/* Returns whether the load's address follows from the indices, and from memory that stays fixed. */
static bool has_fixed_address(const TileSearch *search, const Access *load,
                              Preconditions *preconditions) {
    if (load->writes || load->atomic || !load->location.base || may_leave_array(search, load) ||
        !follows_from_variables(search->effects, load->node, search->indices))
        return false;
    EACH (const Access, part, search->effects->accesses)
        if (part != load && part->node->kind != NODE_NAME &&
            contains_node(load->node, part->node) &&
            !require_unchanged(search, part, NULL, preconditions))
            return false;
    return true;
}

static bool have_equal_strides(const TileSearch *search, const Access *load, const Loop *mapped,
                               int sign, const Loop *inner) {
    /* The fetch takes the mapped index past its limit, where a narrow one could wrap. */
    if (mapped->index->type.size < (int)sizeof(int) || !load->location.subscripts ||
        load->location.wrapping || load->location.ends_in_union ||
        depends_on(search->effects, load->location.base, mapped->index) ||
        depends_on(search->effects, load->location.base, inner->index))
        return false;
    EACH (const Polynomial, subscript, load->location.subscripts) {
        const Polynomial *stride = get_stride(search->effects, subscript, mapped);
        g_autoptr(GPtrArray) atoms = list_atoms(stride);
        EACH (const Atom, atom, atoms)
            if (!is_invariant(search->effects, atom->node))
                return false;
        if (!are_polynomials_equal(scale_polynomial(stride, sign),
                                   get_stride(search->effects, subscript, inner)))
            return false;
    }
    return true;
}

static bool add_axis(const TileSearch *search, const Access *load, Tile *tile, TileAxis axis) {
    const Loop *loop = axis.mapped ? axis.mapped : axis.inner;
    if (!loop || !depends_on(search->effects, load->node, loop->index))
        return true;
    for (TileAxis *known = tile->axes; axis.inner && known < tile->axes + tile->axis_count; known++)
        for (int sign = -1; known->mapped && !known->inner && sign <= 1; sign += 2)
            if (have_equal_strides(search, load, known->mapped, sign, axis.inner)) {
                known->inner = axis.inner, known->is_opposed = sign < 0;
                known->trip_count = axis.trip_count, known->extent += axis.trip_count - 1;
                return true;
            }
    if (tile->axis_count == MAX_TILE_AXES)
        return false;
    /* The columns come last, where one load can take a thread's neighbouring values. */
    int position = tile->axis_count++;
    for (; position && tile->axes[position - 1].mapped; position--)
        tile->axes[position] = tile->axes[position - 1];
    axis.is_adjacent = classify_stride(search->effects, load, loop) == STRIDE_SHORT;
    tile->axes[position] = axis;
    return true;
}

/* Returns null unless the team uses each element several times, or the tile coalesces the load. */
static Tile *design_tile(const TileSearch *search, const Access *load,
                         Preconditions *preconditions) {
    const Launch *launch = &search->nest.launch;
    const Target *target = search->nest.target;
    Tile tile = {.load = load->node, .element_count = 1};
    double use_count = 1;
    for (int i = 0; i < 2; i++) {
        const ThreadAxis *axis = i ? &launch->rows : &launch->columns;
        use_count *= axis->iteration_count * axis->thread_count;
        add_axis(search, load, &tile,
                 (TileAxis){axis->loop, .extent = axis->iteration_count * axis->thread_count});
    }
    EACH (const Loop, loop, search->loops) {
        int trip_count = count_short_trips(target, loop, preconditions);
        if (!loop_index && !trip_count)
            tile.sliced = loop, trip_count = launch->slice_depth;
        tile.innermost = loop, use_count *= trip_count;
        /* The fetch evaluates a short loop's start outside the scope of the body's variables. */
        if (loop != tile.sliced && !is_invariant(search->effects, loop->start))
            return NULL;
        if (!trip_count || loop->step_value != 1 || loop->is_descending || !loop->start->is_exact ||
            !loop->limit->is_exact || loop->start->type.category != TYPE_INTEGER ||
            loop->index->type.size < (int)sizeof(int) ||
            !spell_variable_type(target, loop->index) ||
            !add_axis(search, load, &tile, (TileAxis){NULL, loop, trip_count, trip_count}))
            return NULL;
    }
    bool is_adjacent = false;
    for (const TileAxis *axis = tile.axes; axis < tile.axes + tile.axis_count; axis++)
        tile.element_count *= axis->extent, is_adjacent |= axis->is_adjacent;
    bool coalesces =
        is_adjacent && classify_stride(search->effects, load, launch->columns.loop) == STRIDE_LONG;
    if (!tile.axis_count ||
        !(coalesces || (tile.innermost && use_count >= 2.0 * tile.element_count)))
        return NULL;
    tile.formulas = g_ptr_array_new();
    EACH (const Node, formula, search->formulas)
        EACH (const Node, variable, formula->children)
            if (depends_on(search->effects, load->node, variable->symbol))
                add_unique(tile.formulas, formula);
    /* The fetch repeats whole declarations, and declares only the indices that the load uses. */
    EACH (const Node, formula, tile.formulas)
        EACH (const Node, variable, formula->children)
            EACH (const Symbol, index, search->indices)
                if (depends_on(search->effects, get_initializer(variable), index) &&
                    !depends_on(search->effects, load->node, index))
                    return NULL;
    return g_memdup2(&tile, sizeof tile);
}

static int find_tile(const TileSearch *search, const Access *load) {
    const Loop *innermost =
        search->loops->len ? search->loops->pdata[search->loops->len - 1] : NULL;
    EACH (const Tile, tile, search->nest.launch.tiles)
        if (tile->innermost == innermost &&
            get_expression_key(tile->load) == get_expression_key(load->node))
            return (int)tile_index;
    return -1;
}

static void visit_access(TileSearch *search, const Access *access, bool is_unconditional) {
    GPtrArray *tiles = search->nest.launch.tiles;
    Preconditions required = {0};
    bool is_fixed = has_fixed_address(search, access, &required);
    Preconditions for_tile = required;
    bool is_usable = is_fixed && is_arithmetic(access->node) && access->node->is_exact &&
                     spell_element_type(search->nest.target, access->node) &&
                     require_unchanged(search, access, search->completed, &for_tile);
    int index = is_usable ? find_tile(search, access) : -1;
    Tile *tile =
        is_usable && index < 0 && is_unconditional ? design_tile(search, access, &for_tile) : NULL;
    if (tile) {
        tile->name = reserve_name(&search->nest, text("%s_tile", get_base_name(access->node)));
        index = (int)tiles->len;
        add(tiles, tile);
    }
    search->is_harmful |= index < 0 && !(is_fixed && is_unconditional);
    if (index >= 0 || (is_fixed && search->loops->len))
        require_all(&search->preconditions, index >= 0 ? for_tile : required);
    if (index < 0)
        return;
    Node *element = CREATE_NODE(NODE_TILE_ELEMENT, NULL);
    element->value = index, element->type = access->type;
    /* The element's subscripts use the indices of the load. */
    const Tile *used = tiles->pdata[index];
    for (const TileAxis *axis = used->axes; axis < used->axes + used->axis_count; axis++)
        if (axis->mapped)
            add(element->children, create_name(axis->mapped->index));
    g_hash_table_insert(search->substitutions, (void *)access->node, element);
}

static void visit_element_loop(TileSearch *search, const Node *phase) {
    EACH (const Access, own, get_effects(phase)->accesses)
        EACH (const Access, access, search->effects->accesses)
            if (access->node == own->node && access->writes == own->writes &&
                is_memory_access(search->effects, access))
                visit_access(search, access, !own->is_conditional && !own->loops->len);
    EACH (const Access, own, get_effects(phase)->accesses)
        search->is_harmful |= may_leave_array(search, own);
    EACH_NODE (node, phase) {
        bool indexes_local_array =
            node->kind == NODE_SUBSCRIPT &&
            is_local(search->effects, locate_lvalue(search->effects, node).variable) &&
            !follows_from_variables(search->effects, get_child(node, 1), search->indices);
        bool may_trap = node->kind == NODE_CALL && (!node->symbol || node->symbol->definition ||
                                                    node->type.category == TYPE_VOID);
        search->is_harmful |=
            indexes_local_array || may_trap || node->kind == NODE_FOR || node->kind == NODE_WHILE;
    }
    search->is_harmful |= phase->is_visible || may_divide_by_zero(phase);
}

static void visit_phase(TileSearch *search, const Node *phase) {
    if (phase->loop) {
        add(search->loops, phase->loop), add(search->indices, phase->loop->index);
        EACH (const Node, inner, get_last_child(phase)->children)
            visit_phase(search, inner);
        search->loops->len--;
        g_ptr_array_remove(search->indices, (void *)phase->loop->index);
    } else if (phase->kind == NODE_ELEMENT_LOOP) {
        visit_element_loop(search, phase);
    } else if (phase->kind == NODE_DECLARATION && !get_child(phase, 0)->is_expanded) {
        add(search->formulas, phase);
        EACH (const Node, variable, phase->children)
            add(search->indices, variable->symbol);
    }
}

/* The result has no tiles if no load gains from one, or the body does not allow them. */
static TileSearch search_tiles(const LoopNest *nest, int slice_depth) {
    TileSearch search = {*nest,
                         get_effects(get_nest_loop(nest, 0)),
                         {0},
                         g_hash_table_new(NULL, NULL),
                         g_ptr_array_new(),
                         g_ptr_array_new(),
                         g_ptr_array_new(),
                         g_hash_table_new(NULL, NULL)};
    GPtrArray *tiles = search.nest.launch.tiles = g_ptr_array_new();
    search.nest.launch.slice_depth = slice_depth;
    EACH (const Loop, loop, nest->launch.loops)
        add(search.indices, loop->index);
    bool is_usable = true, has_mapped_axis = false;
    EACH (const Node, phase, get_launch_body(nest)->children) {
        guint tile_count = tiles->len;
        EACH_NODE (node, phase)
            g_hash_table_add(search.completed, (void *)node);
        search.is_harmful = false;
        visit_phase(&search, phase);
        is_usable &= !(search.is_harmful && phase->loop && tiles->len > tile_count);
    }
    EACH (const Tile, tile, tiles)
        has_mapped_axis |= tile->axes[tile->axis_count - 1].mapped != NULL;
    if (!is_usable || !has_mapped_axis)
        g_ptr_array_set_size(tiles, 0);
    return search;
}

/* Uses the deepest slices that fit the team's memory and compile quickly. */
static TileSearch choose_tiles(const LoopNest *nest, const Step *step) {
    for (int depth = step->tile.slice_depth;; depth /= 2) {
        TileSearch search = search_tiles(nest, depth);
        GPtrArray *tiles = search.nest.launch.tiles;
        if (!tiles->len || (lay_out_tiles(&search.nest) && is_within_size_limit(&search.nest)))
            return search;
        if (depth < 4) {
            g_ptr_array_set_size(tiles, 0);
            return search;
        }
    }
}

Preconditions validate_tile_shared(const LoopNest *nest, const Step *step) {
    const Launch *launch = &nest->launch;
    const Loop *rows = launch->rows.loop, *columns = launch->columns.loop;
    if (!launch->is_jammed || find_clause(get_outer_directive(nest), CLAUSE_REDUCTION) ||
        columns->step_value != 1 || columns->is_descending ||
        (rows && (rows->step_value != 1 || rows->is_descending)))
        return refuse_because(REFUSAL_UNSUPPORTED, "tiles need unit steps and no reduction");
    if (nest->target->triangle.bound && may_divide_by_zero(launch->edge_body))
        return refuse_because(REFUSAL_UNSUPPORTED, "a divisor may be zero outside its triangle");
    TileSearch search = choose_tiles(nest, step);
    return search.nest.launch.tiles->len
               ? search.preconditions
               : refuse_because(REFUSAL_UNPROFITABLE, "no load can use a tile");
}

void apply_tile_shared(LoopNest *nest, const Step *step) {
    TileSearch search = choose_tiles(nest, step);
    const Node *untiled_body = get_launch_body(nest);
    *nest = search.nest;
    nest->launch.edge_body = untiled_body;
    set_launch_body(nest, replace_nodes(untiled_body, search.substitutions));
    g_autoptr(GPtrArray) arrays = g_ptr_array_new();
    EACH (const Tile, tile, nest->launch.tiles)
        add_unique(arrays, get_base_name(tile->load));
    note_change(nest, text("a team keeps its part of %s in shared memory", join(arrays, " and ")));
}
