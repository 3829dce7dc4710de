/* The textbook matrix product. */
#include "matmul.h"

#define ARRAYS MATRICES

STEP {
    OFFLOAD(2)
    for (size_t row = 0; row < n; row++) {
        INNER()
        for (size_t col = 0; col < n; col++) {
            OBSERVE();
            real sum = 0;
            for (size_t k = 0; k < n; k++)
                sum += a[row * n + k] * b[k * n + col];
            c[row * n + col] = sum;
        }
    }
}
