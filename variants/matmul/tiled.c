/* A team for each tile of C and a block of sums in each thread's registers, in standard OpenMP.
 *
 * The team walks along k a slice at a time. While it multiplies the slice in its shared array, each
 * thread fetches its part of the next. Tiles that would leave most of the device idle in a last
 * round are cut along k, and a third region adds their parts.
 *
 * A small product is over before three regions could be launched, so it has one, with small tiles.
 */
#ifndef DIRECT_UP_TO
#ifdef OB_GPU
#define DIRECT_UP_TO 832
#else
#define DIRECT_UP_TO 0
#endif
#endif
#define DIRECT_BARRIER OMP(barrier)
enum { DIRECT_SUMS = 4, DIRECT_LANES = 128, DIRECT_DEPTH = 32 };
#include "direct.h"

/* A thread sums 8 x 16 elements, a warp is 4 x 8 threads, and a team 4 x 1 warps. */
enum { SUM_ROWS = 8, SUM_COLS = 16 };
enum { LANE_ROWS = 4, LANE_COLS = 8, WARP = LANE_ROWS * LANE_COLS, WARPS = 4 };
enum {
    LANES = WARPS * WARP,
    TILE_ROWS = WARPS * LANE_ROWS * SUM_ROWS,
    TILE_COLS = LANE_COLS * SUM_COLS,
    DEPTH = 8, /* of a slice */
    TILE = TILE_ROWS * TILE_COLS,
    BAND = 16,
    TEAMS_PER_UNIT = 2, /* that a multiprocessor has registers for */
    MOST_PARTS = 8,
    MOST_PARTIALS = 1024,
    A_STEP = TILE_ROWS / 4,
    B_STEP = TILE_COLS / 4, /* vectors for one k */
    A_FETCHES = DEPTH * A_STEP / LANES,
    B_FETCHES = DEPTH * B_STEP / LANES,
};

/* The panels end in a spare slice, because a team fetches one ahead. */
#define PANELS(width) (ROUND_UP(n, width) * ROUND_UP(n, DEPTH) + DEPTH * (width))
#define TILES (CEIL_DIV(n, TILE_ROWS) * CEIL_DIV(n, TILE_COLS))
#define ARRAYS \
    MATRICES \
    SCRATCH(float, a_panels, PANELS(TILE_ROWS)) \
    SCRATCH(float, b_panels, PANELS(TILE_COLS)) \
    SCRATCH(float, partials, LESSER(TILES * MOST_PARTS, MOST_PARTIALS) * TILE)

struct slice {
    float4 a[DEPTH * A_STEP], b[DEPTH * B_STEP];
};

/* A thread's part of a column of A and of a row of B. */
struct operands {
    float4 a[SUM_ROWS / 4], b[SUM_COLS / 4];
};

struct sums {
    float4 at[SUM_ROWS][SUM_COLS / 4];
};

/* The first of a lane's vectors. Neighbouring lanes have neighbouring vectors. */
INLINE int first_row(int lane) {
    return lane / WARP * LANE_ROWS * (SUM_ROWS / 4) + lane % WARP / LANE_COLS;
}

INLINE int first_col(int lane) {
    return lane % LANE_COLS;
}

INLINE void load_operands(struct operands *to, const float4 *a, const float4 *b, int k) {
    UNROLL(4)
    for (int i = 0; i < SUM_ROWS / 4; i++)
        to->a[i] = a[k * A_STEP + i * LANE_ROWS];
    UNROLL(4)
    for (int j = 0; j < SUM_COLS / 4; j++)
        to->b[j] = b[k * B_STEP + j * LANE_COLS];
}

INLINE void multiply(struct sums *sums, const struct operands *by) {
    UNROLL(16)
    for (int i = 0; i < SUM_ROWS; i++) {
        UNROLL(16)
        for (int step = 0; step < SUM_COLS; step++) {
            /* To and fro, so that a row begins with the operand that the last one ended with. */
            int j = i % 2 ? SUM_COLS - 1 - step : step;
            sums->at[i][j / 4][j % 4] += by->a[i / 4][i % 4] * by->b[j / 4][j % 4];
        }
    }
}

INLINE void store_sums(float *c, size_t n, struct tile tile, int lane, const struct sums *sums) {
    size_t row = tile.row * TILE_ROWS + 4 * first_row(lane);
    size_t col = tile.col * TILE_COLS + 4 * first_col(lane);
    UNROLL(16)
    for (int i = 0; i < SUM_ROWS; i++) {
        UNROLL(4)
        for (int j = 0; j < SUM_COLS / 4; j++)
            store_float4(c, n, row + i / 4 * 4 * LANE_ROWS + i % 4, col + j * 4 * LANE_COLS,
                         sums->at[i][j]);
    }
}

struct fetched {
    float4 a[A_FETCHES], b[B_FETCHES];
};

INLINE void fetch_slice(struct fetched *to, const float4 *a, const float4 *b) {
    UNROLL(8)
    for (int i = 0; i < A_FETCHES; i++)
        to->a[i] = a[i * LANES];
    UNROLL(8)
    for (int i = 0; i < B_FETCHES; i++)
        to->b[i] = b[i * LANES];
}

INLINE void share_slice(struct slice *to, const struct fetched *from, int lane) {
    UNROLL(8)
    for (int i = 0; i < A_FETCHES; i++)
        to->a[lane + i * LANES] = from->a[i];
    UNROLL(8)
    for (int i = 0; i < B_FETCHES; i++)
        to->b[lane + i * LANES] = from->b[i];
}

/* Needs a thread for each lane, because the sums stay in registers across barriers. */
INLINE void sum_together(struct sums *sums, struct slice slices[2], const float4 *a,
                         const float4 *b, int depth, int lane) {
    int row = first_row(lane), col = first_col(lane);
    struct fetched fetched;
    struct operands operands[2];
    a += lane, b += lane;
    fetch_slice(&fetched, a, b);
    share_slice(&slices[0], &fetched, lane);
    OMP(barrier)
    load_operands(&operands[0], slices[0].a + row, slices[0].b + col, 0);
    UNROLL(1)
    for (int left = depth, now = 0; left > 0; left -= DEPTH) {
        a += DEPTH * A_STEP, b += DEPTH * B_STEP;
        fetch_slice(&fetched, a, b);
        UNROLL(16)
        for (int k = 0; k < DEPTH; k++) {
            if (k == DEPTH - 1) {
                now ^= 1;
                share_slice(&slices[now], &fetched, lane);
                OMP(barrier)
            }
            load_operands(&operands[(k + 1) % 2], slices[now].a + row, slices[now].b + col,
                          (k + 1) % DEPTH);
            multiply(sums, &operands[k % 2]);
        }
    }
    OMP(barrier)
}

/* The same sums for a team that was given fewer threads than lanes, as on a CPU. */
INLINE void sum_alone(struct sums *sums, const float4 *a, const float4 *b, int depth, int lane) {
    UNROLL(1)
    for (int k = 0; k < depth; k++) {
        struct operands operands;
        load_operands(&operands, a + first_row(lane), b + first_col(lane), k);
        multiply(sums, &operands);
    }
}

/* How the tiles of the last round are cut along k: a head, and the rest in equal parts. */
struct cutting {
    unsigned parts, head; /* the head's slices */
};

INLINE unsigned first_slice(unsigned part, unsigned parts, unsigned head, unsigned slices) {
    return part ? head + (slices - head) * (part - 1) / (parts - 1) : 0;
}

/* The cutting with which a last round of `left` tiles ends soonest: none, equal parts, or long
 * heads while the otherwise idle teams take the short tails in turn. */
static struct cutting best_cutting(unsigned left, unsigned at_once, unsigned slices) {
    const double part_cost = 12, region_cost = 16; /* in slices */
    struct cutting best = {1, slices};
    double least = slices + part_cost;
    for (unsigned parts = 2; left && parts <= MOST_PARTS && left * parts <= MOST_PARTIALS;
         parts++) {
        unsigned rounds = CEIL_DIV(left * parts, at_once);
        double cost = rounds * ((double)slices / parts + part_cost) + region_cost;
        if (cost < least)
            best = (struct cutting){parts, slices / parts}, least = cost;
    }
    unsigned turns = CEIL_DIV(left, at_once - left);
    double head = (turns * (slices + part_cost) - part_cost) / (turns + 1);
    if (left && 2 * left <= MOST_PARTIALS && head + part_cost + region_cost < least)
        best = (struct cutting){2, (unsigned)head};
    return best;
}

static void multiply_directly(float *c, const float *a, const float *b, unsigned n) {
    unsigned cols = CEIL_DIV(n, DIRECT_COLS), tiles = CEIL_DIV(n, DIRECT_ROWS) * cols;
    int teams = teams_for(tiles);
    OMP(target teams num_teams(teams) thread_limit(THREADS_FOR(DIRECT_LANES)))
    {
        struct direct_slice slice;
        OMP(parallel)
        EACH_TEAM_ITEM (item, tiles) {
            unsigned top = (unsigned)item / cols * DIRECT_ROWS,
                     left = (unsigned)item % cols * DIRECT_COLS;
            OBSERVE();
            if (omp_get_num_threads() == DIRECT_LANES) {
                direct_product(c, a, b, n, top, left, &slice, omp_get_thread_num());
                continue;
            }
            EACH_LANE (place, DIRECT_ROWS * DIRECT_COLS) {
                size_t row = top + place / DIRECT_COLS, col = left + place % DIRECT_COLS;
                float sum = 0;
                for (size_t k = 0; row < n && col < n && k < n; k++)
                    sum += a[row * n + k] * b[k * n + col];
                if (row < n && col < n)
                    c[row * n + col] = sum;
            }
        }
    }
}

STEP {
    if (n <= DIRECT_UP_TO) {
        multiply_directly(c, a, b, n);
        return;
    }
    unsigned rows = CEIL_DIV(n, TILE_ROWS), cols = CEIL_DIV(n, TILE_COLS);
    unsigned slice_count = CEIL_DIV(n, DEPTH), depth = slice_count * DEPTH;
    size_t a_runs = (size_t)rows * TILE_ROWS * depth / RUN;
    size_t b_runs = (size_t)cols * TILE_COLS * depth / RUN;

    OMP(target teams distribute parallel for)
    for (size_t i = 0; i < a_runs + b_runs; i++) {
        if (i < a_runs)
            pack_run(a_panels, a, SIDE_A, n, depth, TILE_ROWS, i);
        else
            pack_run(b_panels, b, SIDE_B, n, depth, TILE_COLS, i - a_runs);
    }

    unsigned at_once = ob_device()->units ? TEAMS_PER_UNIT * ob_device()->units : 1;
    struct cutting cutting = best_cutting(rows * cols % at_once, at_once, slice_count);
    unsigned parts = cutting.parts, head = cutting.head;
    unsigned cut = parts > 1 ? rows * cols % at_once : 0, whole = rows * cols - cut;
    int teams = teams_for(whole + cut * parts);
    OMP(target teams num_teams(teams) thread_limit(THREADS_FOR(LANES)))
    {
        struct slice slices[2];
        OMP(parallel)
        EACH_TEAM_ITEM (item, whole + cut * parts) {
            unsigned index = item, first = 0, last = slice_count;
            if (item >= whole) {
                unsigned part = (index - whole) / cut;
                index -= part * cut;
                first = first_slice(part, parts, head, slice_count);
                last = first_slice(part + 1, parts, head, slice_count);
            }
            struct tile tile = tile_at(index, rows, cols, BAND);
            const float4 *a_panel =
                (float4 *)a_panels + (tile.row * (size_t)depth + first * DEPTH) * A_STEP;
            const float4 *b_panel =
                (float4 *)b_panels + (tile.col * (size_t)depth + first * DEPTH) * B_STEP;
            EACH_LANE (lane, LANES) {
                OBSERVE();
                struct sums sums = {0};
                if (omp_get_num_threads() == LANES)
                    sum_together(&sums, slices, a_panel, b_panel, (last - first) * DEPTH, lane);
                else
                    sum_alone(&sums, a_panel, b_panel, (last - first) * DEPTH, lane);
                if (item < whole)
                    store_sums(c, n, tile, lane, &sums);
                else
                    store_sums(partials + (item - whole) * TILE, TILE_COLS, (struct tile){0}, lane,
                               &sums);
            }
        }
    }

    if (cut) {
        OMP(target teams distribute parallel for)
        for (unsigned i = 0; i < cut * TILE; i += 4) {
            float4 sum = {0};
            for (unsigned part = 0; part < parts; part++)
                sum += *(float4 *)&partials[part * cut * TILE + i];
            struct tile tile = tile_at(whole + i / TILE, rows, cols, BAND);
            store_float4(c, n, tile.row * TILE_ROWS + i % TILE / TILE_COLS,
                         tile.col * TILE_COLS + i % TILE_COLS, sum);
        }
    }
}
