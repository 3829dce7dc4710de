/* One Jacobi sweep over an n x n grid.   make bench KERNEL=examples/stencil.c */
#include "offbench.h"

#define ARRAYS IN(float, grid, n * n) OUT(float, next, n * n)
#define FLOPS (4.0 * n * n)

STEP {
    OFFLOAD(2)
    for (size_t i = 1; i < n - 1; i++) {
        INNER()
        for (size_t j = 1; j < n - 1; j++) {
            OBSERVE();
            size_t at = i * n + j;
            next[at] = 0.25f * (grid[at - n] + grid[at + n] + grid[at - 1] + grid[at + 1]);
        }
    }
}
