/* Turns a float matrix into FP16 operands for the tensor cores, after Ootomo and Yokota (arXiv
 * 2203.03341).
 *
 * Each line is scaled by a power of two that puts its largest value just under 2^15. A value is
 * then a high half plus a low half, to 22 bits. One below 2^-3 has lost some of those, and is off
 * by up to 2^-25; each line counts such values, so that the product can tell when they matter. */
#ifndef SPLIT_H
#define SPLIT_H

#include "../hopper.h"
#include "panels.h"

#include <ompx.h>

enum {
    PANEL = 128, /* lines */
    SLICE = 64,  /* values of k */
    SPLIT_THREADS = 256,
    SCAN_COLUMNS = 16,
    SCAN_ROWS = SPLIT_THREADS / WARP,
};

typedef _Float16 half8 __attribute__((vector_size(16)));

/* One slice of one panel, as the tensor cores read it. */
struct unit {
    half8 high[SLICE / RUN][PANEL], low[SLICE / RUN][PANEL];
};

struct __attribute__((aligned(8))) line {
    float unit;  /* what 1 stands for after scaling; a power of two */
    float floor; /* the least scaled sum that can be trusted; NaN if the line cannot be split */
};

/* A value that lost bits meets a factor below 2^15. Its error of 2^-25 must come to no more than
 * 2^-24 of the sum. */
#define FLOOR_FOR_EACH_FAINT_VALUE 0x1p14f

/* The bits of |x|, which order as the magnitudes do and put NaN above infinity. */
INLINE uint32_t magnitude(float x) {
    uint32_t bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    return bits & 0x7FFFFFFF;
}

INLINE struct line line_with_largest(uint32_t largest) {
    if (largest == 0 || largest >= magnitude(INFINITY))
        return (struct line){1, largest ? NAN : 0};
    uint32_t exponent = largest >> 23, bits = (exponent > 15 ? exponent - 14 : 1) << 23;
    struct line line = {0};
    __builtin_memcpy(&line.unit, &bits, sizeof bits);
    return line;
}

INLINE uint32_t larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

INLINE uint32_t largest_of(float4 x) {
    return larger(larger(magnitude(x[0]), magnitude(x[1])),
                  larger(magnitude(x[2]), magnitude(x[3])));
}

/* A team finds the scales of a few lines: a warp for each row of A, or a strip of B's columns. */
INLINE void scan_lines(struct line *lines, const float *matrix, enum side side, size_t n,
                       size_t team, int thread) {
    size_t first = team * (side == SIDE_A ? SCAN_ROWS : SCAN_COLUMNS);
    bool aligned = n % 4 == 0;
    uint32_t(*maxima)[SCAN_COLUMNS] = NULL;
    DECLARE_SHARED(maxima);
    if (thread < SCAN_COLUMNS)
        (*maxima)[thread] = 0;
    sync_team();
    if (side == SIDE_A) {
        size_t row = first + thread / WARP;
        uint32_t largest = 0;
        UNROLL(8)
        for (size_t k = thread % WARP * 4; row < n && k < n; k += WARP * 4)
            largest = larger(largest, largest_of(load_float4(matrix + row * n, k, n, aligned)));
        __atomic_fetch_max(&(*maxima)[thread / WARP], largest, __ATOMIC_RELAXED);
    } else {
        enum { ACROSS = SCAN_COLUMNS / 4 };
        int col = thread % ACROSS * 4;
        uint32_t largest[4] = {0};
        UNROLL(8)
        for (size_t k = thread / ACROSS; k < n; k += SPLIT_THREADS / ACROSS) {
            float4 four = load_float4(matrix + k * n, first + col, n, aligned);
            for (int i = 0; i < 4; i++)
                largest[i] = larger(largest[i], magnitude(four[i]));
        }
        for (int i = 0; i < 4; i++)
            __atomic_fetch_max(&(*maxima)[col + i], largest[i], __ATOMIC_RELAXED);
    }
    sync_team();
    if (thread < (side == SIDE_A ? SCAN_ROWS : SCAN_COLUMNS))
        lines[first + thread] = line_with_largest((*maxima)[thread]);
}

/* A team fills one unit. Neighbouring threads take neighbouring addresses of the matrix. */
INLINE void split_unit(struct unit *units, struct line *lines, const float *matrix, enum side side,
                       size_t n, unsigned index, int thread) {
    enum { RUNS = SLICE / RUN, EACH = RUNS * PANEL / SPLIT_THREADS };
    unsigned slices = CEIL_DIV(n, SLICE);
    size_t first_line = (size_t)(index / slices) * PANEL,
           first_k = (size_t)(index % slices) * SLICE;
    float runs[EACH][RUN];
    int place[EACH], run[EACH];
    UNROLL(4)
    for (int i = 0; i < EACH; i++) {
        int item = i * SPLIT_THREADS + thread;
        place[i] = side == SIDE_A ? item / WARP / 2 * 8 + item % 8 : item % PANEL;
        run[i] = side == SIDE_A ? item / 8 % RUNS : item / PANEL;
        load_run(runs[i], matrix, side, n, first_line + place[i], first_k + run[i] * RUN);
    }
    UNROLL(4)
    for (int i = 0; i < EACH; i++) {
        struct line *line = &lines[first_line + place[i]];
        float scale = 1 / line->unit, faint = 0;
        half8 high, low;
        UNROLL(8)
        for (int k = 0; k < RUN; k++) {
            float scaled = runs[i][k] * scale;
            high[k] = (_Float16)scaled;
            low[k] = (_Float16)(scaled - (float)high[k]);
            faint += runs[i][k] != 0 && __builtin_fabsf(scaled) < 0x1p-3f;
        }
        units[index].high[run[i]][place[i]] = high;
        units[index].low[run[i]][place[i]] = low;
        if (faint > 0) {
#pragma omp atomic
            line->floor += faint * FLOOR_FOR_EACH_FAINT_VALUE;
        }
    }
}

#endif
