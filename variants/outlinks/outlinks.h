/* Over all pairs of rows i < j of an n x n matrix of 0s and 1s, the number of columns where both
 * hold a 1. The mean is this total over n (n - 1) / 2. The matrix counts once as bytes moved. */
#ifndef OUTLINKS_H
#define OUTLINKS_H

#include "../offbench.h"

#define LINKS IN(int, matrix, n * n) RESULT(int64_t, mutual)

/* A multiplication and an addition for each column of each pair. */
#define PAIRWISE_FLOPS ((double)n * n * (n - 1))

#ifdef ATOMIC
#define TOTAL_CLAUSE map(tofrom : total)
#define ADD_TO_TOTAL(sum) \
    OMP(atomic) \
    total += (sum)
#else
#define TOTAL_CLAUSE reduction(+ : total)
#define ADD_TO_TOTAL(sum) total += (sum)
#endif

/* The columns where rows i and j both hold a 1. */
static inline int64_t shared_with(const int *matrix, size_t n, size_t i, size_t j) {
    int shared = 0;
    for (size_t col = 0; col < n; col++)
        shared += matrix[i * n + col] * matrix[j * n + col];
    return shared;
}

#endif
