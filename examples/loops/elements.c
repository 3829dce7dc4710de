/* A derivative within each of n spectral elements of 8 x 8 x 8 points. SIZES=131072 on a GPU. */
#include "offbench.h"

enum { SIDE = 8, POINTS = SIDE * SIDE * SIDE };

#define ARRAYS IN(double, matrix, SIDE * SIDE) IN(double, u, n * POINTS) OUT(double, du, n * POINTS)
#define FLOPS (2.0 * SIDE * POINTS * n)

STEP {
    OFFLOAD(4)
    for (size_t e = 0; e < n; e++)
        for (int k = 0; k < SIDE; k++)
            for (int j = 0; j < SIDE; j++)
                for (int i = 0; i < SIDE; i++) {
                    OBSERVE();
                    double sum = 0;
                    for (int m = 0; m < SIDE; m++)
                        sum += matrix[j * SIDE + m] * u[((e * SIDE + k) * SIDE + m) * SIDE + i];
                    du[((e * SIDE + k) * SIDE + j) * SIDE + i] = sum;
                }
}
