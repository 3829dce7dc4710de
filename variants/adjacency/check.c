/* The reference for adjacency. */
#include "../binary.h"
#include "adjacency.h"

REFERENCE {
    offset[0] = 0;
#pragma omp parallel for
    for (size_t row = 0; row < n; row++) {
        int64_t ones = 0;
        for (size_t col = 0; col < n; col++)
            ones += matrix[row * n + col] == 1;
        offset[row + 1] = ones;
    }
    for (size_t row = 0; row < n; row++)
        offset[row + 1] += offset[row];
#pragma omp parallel for
    for (size_t row = 0; row < n; row++) {
        int64_t next = offset[row];
        for (size_t col = 0; col < n; col++)
            if (matrix[row * n + col] == 1) {
                pairs[2 * next] = (int)row;
                pairs[2 * next + 1] = (int)col;
                next++;
            }
    }
}
