/* The (row, column) pairs of the ones in an n x n matrix, sorted by row and then column. offset[r]
 * is the number of ones before row r. The bytes moved are the matrix once and the pairs once. */
#ifndef ADJACENCY_H
#define ADJACENCY_H

#include "../team.h"

#define LISTS IN(int, matrix, n * n) OUT(int, pairs, 2 * n * n) OUT(int64_t, offset, n + 1)
#define BYTES (4.0 * n * n + 8.0 * offset[n])

/* Replaces each count by `total` plus the counts before it. Returns the new total. */
static inline int64_t scan(int64_t *counts, size_t begin, size_t end, int64_t total) {
    for (size_t i = begin; i < end; i++) {
        int64_t count = counts[i];
        counts[i] = total;
        total += count;
    }
    return total;
}

#endif
