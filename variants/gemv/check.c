/* Inputs for gemv, and its reference in double. With x all ones, y holds the row sums. */
#include "gemv.h"

#define PATTERNS "random ones"
enum { RANDOM, ONES };

INPUT {
    return pattern == ONES && array == 1 ? 1 : 0.5 + random;
}

REFERENCE {
    enum { ROWS = 16 }; /* at once, so that either layout uses whole cache lines */
#pragma omp parallel for
    for (size_t top = 0; top < n; top += ROWS) {
        size_t rows = n - top < ROWS ? n - top : ROWS;
        double sum[ROWS] = {0};
        for (size_t col = 0; col < n; col++)
            for (size_t i = 0; i < rows; i++)
                sum[i] += (double)A(top + i, col) * x[col];
        for (size_t i = 0; i < rows; i++)
            y[top + i] = (float)sum[i];
    }
}
