/* The vendor's gemv on a column-major matrix with the row count set to 1, given two vectors. */
#include "../variants/vendor.h"

enum { N = 64 };

EXPERIMENT {
    static float matrix[N * N], vector[N], results[2];
    float *a = matrix, *x = vector, *y = results, times_vector = 0, times_itself = 0;
    for (int i = 0; i < N * N; i++)
        a[i] = floorf(10 * (float)ob_random(0, i)); /* whole numbers, so that sums are exact */
    for (size_t col = 0; col < N; col++) {
        x[col] = floorf(10 * (float)ob_random(1, col));
        times_vector += a[col * N] * x[col];
        times_itself += a[col * N] * a[col * N];
    }
    OMP(target data map(to : a [0:N * N], x [0:N]) map(tofrom : y [0:2]))
    OMP(target data use_device_ptr(a, x, y))
    {
        blas_sgemv(false, 1, N, a, a, N, &y[0]);
        blas_sgemv(false, 1, N, a, x, 1, &y[1]);
    }
    ob_fact("with_matrix", "%.0f", y[0]);
    ob_fact("with_vector", "%.0f", y[1]);
    ob_fact("times_vector", "%.0f", times_vector);
    ob_fact("times_itself", "%.0f", times_itself);
}
