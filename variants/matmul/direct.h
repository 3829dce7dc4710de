/* One tile of an FP32 product, straight from the matrices. It needs no panels, and so no region
 * before it. The includer sets DIRECT_SUMS (a thread sums that many rows by that many columns),
 * DIRECT_LANES, DIRECT_DEPTH (of a slice) and DIRECT_BARRIER. */
#ifndef DIRECT_H
#define DIRECT_H

#include "panels.h"

enum {
    DIRECT_ACROSS = 16, /* lanes along a row of the tile */
    DIRECT_DOWN = DIRECT_LANES / DIRECT_ACROSS,
    DIRECT_ROWS = DIRECT_DOWN * DIRECT_SUMS,
    DIRECT_COLS = DIRECT_ACROSS * DIRECT_SUMS,
    DIRECT_VECTORS = DIRECT_SUMS / 4,
    DIRECT_A_FETCHES = DIRECT_ROWS * DIRECT_DEPTH / DIRECT_LANES,
    DIRECT_B_FETCHES = DIRECT_COLS * DIRECT_DEPTH / DIRECT_LANES,
};

/* A is stored transposed. Its spare vector spreads those stores over the banks. */
struct direct_slice {
    float4 a[DIRECT_DEPTH][DIRECT_ROWS / 4 + 1], b[DIRECT_DEPTH][DIRECT_COLS / 4];
};

struct direct_fetched {
    float a[DIRECT_A_FETCHES], b[DIRECT_B_FETCHES];
};

/* A row or a column past the edge repeats the last, and is never stored. */
INLINE void direct_fetch(struct direct_fetched *to, const float *a, const float *b, unsigned n,
                         unsigned top, unsigned left, unsigned first_k, unsigned lane) {
    unsigned k = first_k + lane % DIRECT_DEPTH, col = LESSER(left + lane % DIRECT_COLS, n - 1);
    UNROLL(16)
    for (int i = 0; i < DIRECT_A_FETCHES; i++) {
        unsigned row = top + lane / DIRECT_DEPTH + i * (DIRECT_LANES / DIRECT_DEPTH);
        to->a[i] = k < n ? a[(size_t)LESSER(row, n - 1) * n + k] : 0;
    }
    UNROLL(16)
    for (int i = 0; i < DIRECT_B_FETCHES; i++) {
        k = first_k + lane / DIRECT_COLS + i * (DIRECT_LANES / DIRECT_COLS);
        to->b[i] = k < n ? b[(size_t)k * n + col] : 0;
    }
}

INLINE void direct_share(struct direct_slice *to, const struct direct_fetched *from,
                         unsigned lane) {
    UNROLL(16)
    for (int i = 0; i < DIRECT_A_FETCHES; i++)
        ((float *)
             to->a[lane % DIRECT_DEPTH])[lane / DIRECT_DEPTH + i * (DIRECT_LANES / DIRECT_DEPTH)] =
            from->a[i];
    UNROLL(16)
    for (int i = 0; i < DIRECT_B_FETCHES; i++)
        ((float *)to->b)[lane + i * DIRECT_LANES] = from->b[i];
}

INLINE void direct_multiply(float4 sums[DIRECT_SUMS][DIRECT_VECTORS],
                            const struct direct_slice *slice, unsigned lane) {
    UNROLL(32)
    for (int k = 0; k < DIRECT_DEPTH; k++) {
        UNROLL(8)
        for (int i = 0; i < DIRECT_SUMS; i++) {
            float4 column = slice->a[k][lane / DIRECT_ACROSS + i / 4 * DIRECT_DOWN];
            UNROLL(2)
            for (int j = 0; j < DIRECT_VECTORS; j++)
                sums[i][j] += column[i % 4] * slice->b[k][lane % DIRECT_ACROSS + j * DIRECT_ACROSS];
        }
    }
}

/* Needs a thread for each lane. The next slice is fetched while this one is multiplied. */
INLINE void direct_product(float *c, const float *a, const float *b, unsigned n, unsigned top,
                           unsigned left, struct direct_slice *slice, unsigned lane) {
    float4 sums[DIRECT_SUMS][DIRECT_VECTORS] = {{{0}}};
    struct direct_fetched fetched;
    direct_fetch(&fetched, a, b, n, top, left, 0, lane);
    UNROLL(1)
    for (unsigned k = 0; k < n; k += DIRECT_DEPTH) {
        direct_share(slice, &fetched, lane);
        DIRECT_BARRIER;
        direct_fetch(&fetched, a, b, n, top, left, k + DIRECT_DEPTH, lane);
        direct_multiply(sums, slice, lane);
        DIRECT_BARRIER;
    }
    UNROLL(8)
    for (int i = 0; i < DIRECT_SUMS; i++) {
        UNROLL(2)
        for (int j = 0; j < DIRECT_VECTORS; j++)
            store_float4(c, n, top + (lane / DIRECT_ACROSS + i / 4 * DIRECT_DOWN) * 4 + i % 4,
                         left + (lane % DIRECT_ACROSS + j * DIRECT_ACROSS) * 4, sums[i][j]);
    }
}

#endif
