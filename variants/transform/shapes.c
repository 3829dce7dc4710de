/* The three stages with the launch shapes of the classic exercise, which cover 16,384 elements. One
 * dimension of each grid grows to cover more. */
#include "shape.h"
#include "transform.h"

STEP {
    struct dim3 grid_1 = {4, 2, CEIL_DIV(n, 8192)}, block_1 = {32, 32, 1};
    struct dim3 grid_2 = {2, CEIL_DIV(n, 512), 1}, block_2 = {8, 8, 4};
    struct dim3 grid_3 = {CEIL_DIV(n, 256), 1, 1}, block_3 = {128, 2, 1};

    LAUNCH(
        grid_1, block_1, i, if (i < n) {
            OBSERVE();
            out[i] = STAGE_1(a[i], b[i]);
        });
    LAUNCH(grid_2, block_2, i, if (i < n) out[i] = STAGE_2(out[i]));
    LAUNCH(grid_3, block_3, i, if (i < n) out[i] = STAGE_3(out[i]));
}
