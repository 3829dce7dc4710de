/* For a CPU: blocks that fit its caches, around a block of sums that fills its vector registers. */
#include "panels.h"

#ifdef __AVX512F__
enum { SUM_ROWS = 6, SUM_COLS = 64 };
#else
enum { SUM_ROWS = 6, SUM_COLS = 16 };
#endif
enum {
    DEPTH = 256,                 /* a slice of B's panel stays in the first cache */
    BLOCK_PANELS = 24,           /* the slices of this many of A's stay in the second */
    BLOCK_COLS = 512 / SUM_COLS, /* panels of B that one block of work covers */
};

#define ARRAYS \
    MATRICES \
    SCRATCH(float, a_panels, ROUND_UP(n, SUM_ROWS) * ROUND_UP(n, RUN)) \
    SCRATCH(float, b_panels, ROUND_UP(n, SUM_COLS) * ROUND_UP(n, RUN))

typedef float sum_row __attribute__((vector_size(SUM_COLS * sizeof(float)), aligned(4), may_alias));

/* Adds the product of two slices to a corner of C, or with `first` stores it there. */
INLINE void multiply_slices(float *c, size_t n, size_t rows, size_t cols, const float *a,
                            const float *b, size_t depth, bool first) {
    sum_row sums[SUM_ROWS] = {0};
    for (size_t i = 0; i < rows; i++)
        __builtin_prefetch(c + i * n + SUM_COLS / 2);
    UNROLL(4)
    for (size_t k = 0; k < depth; k++) {
        UNROLL(6)
        for (int i = 0; i < SUM_ROWS; i++)
            sums[i] += a[k * SUM_ROWS + i] * ((const sum_row *)b)[k];
    }
    float done[SUM_ROWS][SUM_COLS];
    UNROLL(6)
    for (int i = 0; i < SUM_ROWS; i++)
        *(sum_row *)done[i] = sums[i];
    for (size_t i = 0; i < rows; i++) {
        OMP(simd simdlen(8))
        for (size_t j = 0; j < cols; j++)
            c[i * n + j] = done[i][j] + (first ? 0 : c[i * n + j]);
    }
}

__attribute__((min_vector_width(512))) static void multiply_block(float *c, size_t n,
                                                                  const float *a_panels,
                                                                  const float *b_panels, size_t top,
                                                                  size_t left) {
    size_t depth = ROUND_UP(n, RUN);
    size_t bottom = LESSER(top + (size_t)BLOCK_PANELS * SUM_ROWS, n);
    size_t right = LESSER(left + (size_t)BLOCK_COLS * SUM_COLS, n);
    for (size_t k = 0; k < depth; k += DEPTH)
        for (size_t col = left; col < right; col += SUM_COLS)
            for (size_t row = top; row < bottom; row += SUM_ROWS)
                multiply_slices(c + row * n + col, n, LESSER(SUM_ROWS, n - row),
                                LESSER(SUM_COLS, n - col), a_panels + row * depth + k * SUM_ROWS,
                                b_panels + col * depth + k * SUM_COLS, LESSER(DEPTH, depth - k),
                                k == 0);
}

STEP {
    size_t depth = ROUND_UP(n, RUN);

    OMP(target teams distribute parallel for)
    for (size_t i = 0; i < ROUND_UP(n, SUM_ROWS) * depth / RUN; i++)
        pack_run(a_panels, a, SIDE_A, n, depth, SUM_ROWS, i);

    /* Row by row, the order in which B lies in memory. */
    OMP(target teams distribute parallel for)
    for (size_t k = 0; k < depth; k += RUN)
        for (size_t col = 0; col < n; col += SUM_COLS)
            for (size_t j = 0; j < SUM_COLS; j++)
                pack_run(b_panels, b, SIDE_B, n, depth, SUM_COLS,
                         (col * depth + k * SUM_COLS) / RUN + j);

    OMP(target teams distribute parallel for collapse(2) schedule(dynamic))
    for (size_t left = 0; left < n; left += (size_t)BLOCK_COLS * SUM_COLS)
        for (size_t top = 0; top < n; top += (size_t)BLOCK_PANELS * SUM_ROWS) {
            OBSERVE();
            multiply_block(c, n, a_panels, b_panels, top, left);
        }
}
