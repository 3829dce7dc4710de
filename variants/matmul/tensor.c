/* An FP32 product on Hopper's tensor cores: three FP16 products of the halves that split.h makes.
 *
 * A team of two warpgroups owns a 128 x 256 tile. The copy engine streams units through a ring in
 * shared memory: for each slice, one of A and two of B. While one warpgroup's products run, the
 * other adds its last ones into ordinary registers, because the tensor cores' own sum truncates.
 * An element for which the split is not accurate enough is recomputed from the original inputs; if
 * a tile has more than a few, all of it is, in FP32. */
#include "split.h"

#define DIRECT_BARRIER sync_team()
enum { DIRECT_SUMS = 8, DIRECT_LANES = 2 * WARPGROUP, DIRECT_DEPTH = 16 };
#include "direct.h"

enum {
    THREADS = 2 * WARPGROUP,
    HALVES = 2, /* panels of B in a tile */
    TILE_COLS = HALVES * PANEL,
    RING = 5, /* units; 160 KB of the 164 that a kernel can declare */
    STEPS = SLICE / MMA_K,
    STEP_BYTES = MMA_K / RUN * PANEL * sizeof(half8),
    BAND = 8,
    FEW_DOUBTS = 8,
};

#define ARRAYS \
    MATRICES \
    SCRATCH(float, a_split, ROUND_UP(n, PANEL) * ROUND_UP(n, SLICE)) \
    SCRATCH(float, b_split, ROUND_UP(n, TILE_COLS) * ROUND_UP(n, SLICE)) \
    SCRATCH(uint64_t, scales, ROUND_UP(n, PANEL) + ROUND_UP(n, TILE_COLS))

struct ring {
    union {
        struct unit unit[RING];
        struct direct_slice slice; /* once the units are used up */
    };
    uint64_t filled[RING]; /* copy barriers */
    uint32_t readers[RING];
    uint32_t doubts;
};

/* A thread's place in its tile's sequence of units. */
struct stream {
    const struct unit *a, *b;
    unsigned slices, halves, next, slot, phase;
    uint32_t units, filled, readers; /* addresses in shared memory */
};

INLINE void request_unit(const struct stream *stream, unsigned index, unsigned slot) {
    unsigned slice = stream->halves == 1 ? index / 2 : index / (1 + HALVES);
    unsigned part = index - slice * (1 + stream->halves);
    if (slice < stream->slices)
        copy_start(stream->units + slot * sizeof(struct unit),
                   part ? stream->b + (part - 1) * stream->slices + slice : stream->a + slice,
                   sizeof(struct unit), stream->filled + slot * sizeof(uint64_t));
}

INLINE struct stream open_stream(struct ring *ring, const struct unit *a, const struct unit *b,
                                 unsigned slices, unsigned halves, int thread) {
    struct stream stream = {.a = a,
                            .b = b,
                            .slices = slices,
                            .halves = halves,
                            .units = shared_address(ring->unit),
                            .filled = shared_address(ring->filled),
                            .readers = shared_address(ring->readers)};
    if (thread < RING) {
        ring->readers[thread] = ring->doubts = 0;
        copy_barrier_init(stream.filled + thread * sizeof(uint64_t));
        fence_async();
        request_unit(&stream, thread, thread);
    }
    sync_team();
    return stream;
}

INLINE uint32_t await_unit(const struct stream *stream) {
    copy_wait(stream->filled + stream->slot * sizeof(uint64_t), stream->phase);
    return stream->units + stream->slot * sizeof(struct unit);
}

/* The last warp to finish with a unit has its slot refilled, so no thread waits for a free one. */
INLINE void release_unit(struct stream *stream, int thread) {
    enum { LAST = THREADS / WARP - 1 };
    if (thread % WARP == 0 &&
        count_round(stream->readers + stream->slot * sizeof(uint32_t), LAST) == LAST)
        request_unit(stream, stream->next + RING, stream->slot);
    stream->next++;
    stream->slot = stream->slot == RING - 1 ? 0 : stream->slot + 1;
    stream->phase ^= stream->slot == 0;
}

struct a_slice {
    fragment high[STEPS], low[STEPS];
};

INLINE void load_a(struct a_slice *a, uint32_t unit, int thread) {
    int row = thread / WARP * 16 + thread % 16, run = thread % WARP / 16;
    uint32_t address = unit + (run * PANEL + row) * sizeof(half8);
    UNROLL(4)
    for (int step = 0; step < STEPS; step++) {
        a->high[step] = load_fragment(address + step * STEP_BYTES);
        a->low[step] = load_fragment(address + step * STEP_BYTES + offsetof(struct unit, low));
    }
}

/* The small products go first, so that the large ones do not truncate them. */
INLINE void queue_products(float product[MMA_SUMS], const struct a_slice *a, uint32_t b) {
    uint32_t b_low = b + offsetof(struct unit, low);
    mma_begin();
    UNROLL(4)
    for (int step = 0; step < STEPS; step++) {
        mma(product, a->low[step], describe_operand(b + step * STEP_BYTES), step > 0);
        mma(product, a->high[step], describe_operand(b_low + step * STEP_BYTES), true);
    }
    UNROLL(4)
    for (int step = 0; step < STEPS; step++)
        mma(product, a->high[step], describe_operand(b + step * STEP_BYTES), true);
}

INLINE void sum_slices(float sums[HALVES][MMA_SUMS], struct stream *stream, int thread) {
    float product[MMA_SUMS] = {0};
    for (unsigned slice = 0; slice < stream->slices; slice++) {
        struct a_slice a;
        load_a(&a, await_unit(stream), thread);
        release_unit(stream, thread);
        UNROLL(2)
        for (unsigned half = 0; half < HALVES; half++) {
            if (half && stream->halves == 1)
                continue;
            uint32_t b = await_unit(stream);
            queue_products(product, &a, b);
            mma_finish(product);
            release_unit(stream, thread);
            UNROLL(64)
            for (int i = 0; i < MMA_SUMS; i++)
                sums[half][i] += product[i];
            pin_sums(sums[half]);
        }
    }
}

/* Undoes the scales, or gives NaN when the sum cannot be trusted. */
INLINE float unscale(float sum, struct line row, struct line col) {
    float unit = row.unit * col.unit, value = sum * unit;
    bool trusted = (__builtin_fabsf(sum) >= row.floor + col.floor) & (unit > 0) &
                   (__builtin_fabsf(value) < INFINITY);
    return trusted ? value : NAN;
}

/* Where sum i of a thread lies in its tile. */
INLINE int row_of(int thread, int i) {
    return thread / WARP * 16 + thread % WARP / 4 + i / 2 % 2 * 8;
}

INLINE int col_of(int thread, int i) {
    return i / 4 * 8 + thread % 4 * 2 + i % 2;
}

/* Returns how many sums became NaN. */
INLINE unsigned unscale_sums(float sums[MMA_SUMS], const struct line *rows, const struct line *cols,
                             int thread) {
    unsigned doubts = 0;
    rows += row_of(thread, 0), cols += col_of(thread, 0);
    UNROLL(64)
    for (int i = 0; i < MMA_SUMS; i++) {
        sums[i] = unscale(sums[i], rows[row_of(0, i)], cols[col_of(0, i)]);
        doubts += __builtin_isnan(sums[i]) != 0;
    }
    return doubts;
}

INLINE void store_sums(float *c, size_t n, size_t top, size_t left, int width,
                       float sums[HALVES][MMA_SUMS], int thread) {
    typedef float float2 __attribute__((vector_size(8)));
    int rows = (int)(n - top) - row_of(thread, 0), cols = width - col_of(thread, 0);
    c += (top + row_of(thread, 0)) * n + left + col_of(thread, 0);
    if (n % 2 == 0) {
        UNROLL(64)
        for (int i = 0; i < HALVES * MMA_SUMS; i += 2)
            if (row_of(0, i) < rows && col_of(0, i) < cols)
                *(float2 *)&c[row_of(0, i) * n + col_of(0, i)] = (float2){
                    sums[i / MMA_SUMS][i % MMA_SUMS], sums[i / MMA_SUMS][i % MMA_SUMS + 1]};
    } else {
        UNROLL(128)
        for (int i = 0; i < HALVES * MMA_SUMS; i++)
            if (row_of(0, i) < rows && col_of(0, i) < cols)
                c[row_of(0, i) * n + col_of(0, i)] = sums[i / MMA_SUMS][i % MMA_SUMS];
    }
}

INLINE void recompute_doubtful(float *c, const float *a, const float *b, size_t n, size_t top,
                               size_t left, int width, int thread) {
    UNROLL(1)
    for (int i = 0; i < HALVES * MMA_SUMS; i++) {
        size_t row = top + row_of(thread, i), col = left + col_of(thread, i);
        if (row >= n || col_of(thread, i) >= width || !__builtin_isnan(c[row * n + col]))
            continue;
        double sum = 0;
        UNROLL(32)
        for (size_t k = 0; k < n; k++)
            sum += (double)a[row * n + k] * b[k * n + col];
        c[row * n + col] = (float)sum;
    }
}

STEP {
    unsigned rows = CEIL_DIV(n, PANEL), cols = CEIL_DIV(n, TILE_COLS), slices = CEIL_DIV(n, SLICE);
    unsigned a_scans = rows * PANEL / SCAN_ROWS, b_scans = cols * TILE_COLS / SCAN_COLUMNS;
    unsigned a_units = rows * slices, b_units = cols * HALVES * slices;
    struct unit *a_halves = (struct unit *)a_split, *b_halves = (struct unit *)b_split;
    struct line *a_lines = (struct line *)scales, *b_lines = a_lines + (size_t)rows * PANEL;

    OMP(target teams ompx_bare num_teams(a_scans + b_scans) thread_limit(SPLIT_THREADS))
    {
        unsigned team = ompx_block_id_x();
        if (team < b_scans)
            scan_lines(b_lines, b, SIDE_B, n, team, ompx_thread_id_x());
        else
            scan_lines(a_lines, a, SIDE_A, n, team - b_scans, ompx_thread_id_x());
    }

    /* Backwards through A, whose end the scan has left in the cache. */
    OMP(target teams ompx_bare num_teams(a_units + b_units) thread_limit(SPLIT_THREADS))
    {
        unsigned team = ompx_block_id_x();
        if (team < a_units)
            split_unit(a_halves, a_lines, a, SIDE_A, n, a_units - 1 - team, ompx_thread_id_x());
        else
            split_unit(b_halves, b_lines, b, SIDE_B, n, team - a_units, ompx_thread_id_x());
    }

    /* A last round that would fill under half of the device has a team for each half of a tile. */
    unsigned at_once = ob_device()->units, last_round = rows * cols % at_once;
    unsigned halved = HALVES * last_round <= at_once ? last_round : 0, whole = rows * cols - halved;

    OMP(target teams ompx_bare num_teams(whole + HALVES * halved) thread_limit(THREADS))
    {
        unsigned team = ompx_block_id_x(), halves = team < whole ? HALVES : 1;
        int thread = ompx_thread_id_x();
        OBSERVE_AS(team, thread);
        struct tile tile =
            tile_at(team < whole ? team : whole + (team - whole) / HALVES, rows, cols, BAND);
        size_t b_panel = tile.col * HALVES + (team < whole ? 0 : (team - whole) % HALVES);
        size_t top = (size_t)tile.row * PANEL, left = b_panel * PANEL;
        int width = LESSER((int)(n - left), (int)halves * PANEL);

        struct ring *ring = NULL;
        DECLARE_SHARED(ring);
        struct stream stream = open_stream(ring, a_halves + (size_t)tile.row * slices,
                                           b_halves + b_panel * slices, slices, halves, thread);
        float sums[HALVES][MMA_SUMS] = {{0}};
        sum_slices(sums, &stream, thread);
        unsigned doubts = unscale_sums(sums[0], a_lines + top, b_lines + left, thread);
        if (width > PANEL)
            doubts += unscale_sums(sums[1], a_lines + top, b_lines + left + PANEL, thread);
        store_sums(c, n, top, left, width, sums, thread);
        if (doubts)
            __atomic_fetch_add(&ring->doubts, doubts, __ATOMIC_RELAXED);
        sync_team();
        if (ring->doubts > FEW_DOUBTS) {
            UNROLL(1)
            for (int col = 0; col < width; col += DIRECT_COLS)
                direct_product(c, a, b, n, top, left + col, known_shared(&ring->slice), thread);
        } else if (doubts) {
            recompute_doubtful(c, a, b, n, top, left, width, thread);
        }
    }
}
