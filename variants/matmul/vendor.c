/* The baseline. A column-major library computes a row-major A B when asked for B A. */
#include "../vendor.h"
#include "matmul.h"

#define ARRAYS MATRICES

STEP {
#pragma omp target data use_device_ptr(a, b, c)
    _Generic(*c, float: blas_sgemm, double: blas_dgemm)((int)n, b, a, c);
}
