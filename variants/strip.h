/* Sums down the columns of a row-major n x n matrix, at the speed of memory and in one region.
 *
 * A team takes a strip of columns. Each lane sums four of them over every STRIP_GROUPS-th row, and
 * the team then adds the lanes' sums. */
#ifndef STRIP_H
#define STRIP_H

#include "team.h"

enum {
    STRIP = 64, /* columns */
    STRIP_LANES = 1024,
    STRIP_ACROSS = STRIP / 4,
    STRIP_GROUPS = STRIP_LANES / STRIP_ACROSS,
};

/* Which column of the strip part `i` of a lane's sum belongs to. Without 16-byte loads, lanes take
 * neighbouring elements rather than neighbouring fours. */
INLINE int strip_column(int lane, int i, bool aligned) {
    return aligned ? lane % STRIP_ACROSS * 4 + i : lane % STRIP_ACROSS + i * STRIP_ACROSS;
}

/* Stores one lane's sums of weight * matrix[row][column] into partial[STRIP_GROUPS][STRIP].
 * `weight` is an expression in `row`. */
#define STRIP_SUM(vector, partial, matrix, n, left, lane, weight) \
    do { \
        vector sum = {0}; \
        size_t at[4]; \
        for (int i = 0; i < 4; i++) { \
            at[i] = (left) + strip_column(lane, i, (n) % 4 == 0); \
            at[i] = at[i] < (n) ? at[i] : 0; \
        } \
        if ((n) % 4 == 0) { \
            UNROLL(8) \
            for (unsigned row = (lane) / STRIP_ACROSS; row < (unsigned)(n); row += STRIP_GROUPS) \
                sum += (weight) * *(const vector *)&(matrix)[row * (n) + at[0]]; \
        } else { \
            UNROLL(8) \
            for (unsigned row = (lane) / STRIP_ACROSS; row < (unsigned)(n); row += STRIP_GROUPS) \
                sum += \
                    (weight) * (vector){(matrix)[row * (n) + at[0]], (matrix)[row * (n) + at[1]], \
                                        (matrix)[row * (n) + at[2]], (matrix)[row * (n) + at[3]]}; \
        } \
        for (int i = 0; i < 4; i++) \
            (partial)[(lane) / STRIP_ACROSS][strip_column(lane, i, (n) % 4 == 0)] = sum[i]; \
    } while (0)

#endif
