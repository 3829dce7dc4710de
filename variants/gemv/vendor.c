/* The baseline. To a column-major library, a row-major matrix is the transpose. */
#include "../vendor.h"
#include "gemv.h"

#ifdef COLUMN_MAJOR
enum { TRANSPOSED = false };
#else
enum { TRANSPOSED = true };
#endif

STEP {
#pragma omp target data use_device_ptr(a, x, y)
    blas_sgemv(TRANSPOSED, (int)n, (int)n, a, x, 1, y);
}
