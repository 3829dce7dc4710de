/* Both factors as lines that run along k: the rows of A and the columns of B. Tuned variants first
 * copy them into panels padded with zeros, so that their main loops are the same for every n. */
#ifndef PANELS_H
#define PANELS_H

#include "../team.h"
#include "matmul.h"
#include <ob/device.h>

enum side { SIDE_A, SIDE_B };
enum { RUN = 8 }; /* floats in 32 bytes, the least that memory delivers */

/* Elements k .. k + 7 of a line, with zeros outside the matrix. */
INLINE void load_run(float run[RUN], const float *matrix, enum side side, size_t n, size_t line,
                     size_t k) {
    if (side == SIDE_A) {
        UNROLL(2)
        for (int i = 0; i < RUN; i += 4) {
            float4 four = load_float4(matrix + line * n, k + i, line < n ? n : 0, n % 4 == 0);
            run[i] = four[0], run[i + 1] = four[1], run[i + 2] = four[2], run[i + 3] = four[3];
        }
    } else {
        UNROLL(8)
        for (int i = 0; i < RUN; i++)
            run[i] = line < n && k + i < n ? matrix[(k + i) * n + line] : 0;
    }
}

/* Copies one run into panels stored as [panel][k][line of the panel]. Runs are numbered as
 * [panel][k / 8][line of the panel]. */
INLINE void pack_run(float *panels, const float *matrix, enum side side, size_t n, unsigned depth,
                     unsigned width, size_t index) {
    unsigned group = index / width, runs = depth / RUN, place = index % width;
    float run[RUN];
    load_run(run, matrix, side, n, group / runs * width + place, (size_t)(group % runs) * RUN);
    UNROLL(8)
    for (int i = 0; i < RUN; i++)
        panels[((size_t)group * RUN + i) * width + place] = run[i];
}

/* Stores elements col .. col + 3 of a row of C, as far as they exist. */
INLINE void store_float4(float *c, size_t n, size_t row, size_t col, float4 four) {
    if (row < n && col < n && n % 4 == 0) {
        *(float4 *)(c + row * n + col) = four;
    } else if (row < n) {
        UNROLL(4)
        for (int i = 0; i < 4; i++)
            if (col + i < n)
                c[row * n + col + i] = four[i];
    }
}

/* Numbers tiles down bands of `band` rows, so that teams that run together share their inputs. */
struct tile {
    unsigned row, col;
};

INLINE struct tile tile_at(unsigned index, unsigned rows, unsigned cols, unsigned band) {
    unsigned top = index / (band * cols) * band, within = index % (band * cols);
    unsigned height = rows - top < band ? rows - top : band;
    return (struct tile){top + within % height, within / height};
}

#endif
