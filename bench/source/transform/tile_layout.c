#include "source/transform/tile_layout.h"
#include "source/dependence/ranges.h"
#include "source/frontend/type_names.h"

/* Returns the number of the tile's elements that one 16-byte load takes. */
static int get_vector_length(const Tile *tile) {
    enum { VECTOR_BYTES = 16 };
    return MAX(VECTOR_BYTES / tile->load->type.size, 1);
}

int count_buffer_bytes(const LoopNest *nest) {
    int byte_count = 0;
    if (nest->launch.buffers)
        EACH (const Buffer, buffer, nest->launch.buffers)
            byte_count +=
                buffer->length * get_max_size(nest->target, buffer->variable->type_source);
    return byte_count * nest->launch.rows.iteration_count;
}

bool lay_out_tiles(LoopNest *nest) {
    Launch *launch = &nest->launch;
    enum { MAX_SHARED_BYTES = 40 << 10 };
    /* In a long loop, a thread loads neighbouring values from a tile at once. After a short one,
     * that would cost more in scattered stores than it saves. */
    const Tile *first = launch->tiles->pdata[0];
    launch->run_length = first->sliced ? get_vector_length(first) : 1;
    while (launch->columns.iteration_count % launch->run_length)
        launch->run_length /= 2;
    double total_bytes = 0;
    EACH (Tile, tile, launch->tiles) {
        int last = tile->fetch_axis = tile->axis_count - 1, extent = tile->axes[last].extent;
        for (int i = 0; i <= last; i++)
            tile->fetch_axis = tile->axes[i].is_adjacent ? i : tile->fetch_axis;
        /* Padding keeps a thread's neighbouring values aligned for one load, and spreads the stores
         * of a fetch along another axis over the memory's banks. */
        int unit = tile->axes[last].mapped == launch->columns.loop && launch->run_length == 1
                       ? 1
                       : get_vector_length(tile);
        tile->padded_extent = ((extent + unit - 1) / unit + (tile->fetch_axis != last)) * unit;
        total_bytes += (double)get_max_size(nest->target, tile->load) * tile->padded_extent *
                       tile->element_count / extent;
    }
    return total_bytes <= MAX_SHARED_BYTES;
}

/* Counts the nodes with each short loop unrolled, and each long one `long_factor` times. */
static double count_unrolled_nodes(const Target *target, const Node *node, int long_factor) {
    int trip_count = node->loop ? count_short_trips(target, node->loop, NULL) : 1;
    double count = 1;
    EACH (const Node, child, node->children)
        count +=
            count_unrolled_nodes(target, child, long_factor) * (child != get_last_child(node) ? 1
                                                                : trip_count ? trip_count
                                                                             : long_factor);
    return count;
}

bool is_within_size_limit(const LoopNest *nest) {
    enum {
        MAX_UNJAMMED_BLOCK = 4,
        MAX_BLOCK_WITHOUT_REUSE = 16,
        MAX_NODES = 6000,
        MAX_UNROLLED_NODES = 30000
    };
    const Launch *launch = &nest->launch;
    const Node *body =
        get_last_child(get_target_loop(nest->target, (int)launch->loops->len - 1)->statement);
    g_autoptr(GPtrArray) nodes = list_nodes(body);
    int size = get_block_size(launch);
    /* A large block pays only where it reuses values. */
    int max_size = !launch->is_jammed                       ? MAX_UNJAMMED_BLOCK
                   : launch->has_long_loop || launch->tiles ? size
                                                            : MAX_BLOCK_WITHOUT_REUSE;
    if (size == 1 || !launch->team_size) /* a CPU's columns are vectorized, and its rows unrolled */
        return size <= 8 * max_size &&
               (launch->slice_depth ? launch->slice_depth : launch->rows.iteration_count) *
                       nodes->len <=
                   (size == 1 ? G_MAXUINT : MAX_NODES);
    /* A GPU's block is unrolled, and the compiler's time grows faster than the code. */
    int long_factor = MAX(MAX(launch->slice_depth, launch->unroll_factor), 1);
    return size <= max_size && size * nodes->len <= MAX_NODES &&
           size * count_unrolled_nodes(nest->target, body, long_factor) <= MAX_UNROLLED_NODES;
}
