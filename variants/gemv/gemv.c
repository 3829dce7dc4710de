/* A thread for each row; with an inner directive, a team for each row and a reduction. */
#include "gemv.h"

STEP {
    OFFLOAD(1)
    for (size_t row = 0; row < n; row++) {
        float sum = 0;
        INNER(reduction(+ : sum))
        for (size_t col = 0; col < n; col++) {
            OBSERVE();
            sum += A(row, col) * x[col];
        }
        y[row] = sum;
    }
}
