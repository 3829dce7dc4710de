/* The vendor's BLAS, opened at run time: cuBLAS on an NVIDIA GPU, OpenBLAS on the CPU device. Both
 * are called with Fortran's column-major convention and with device addresses. */
#ifndef VENDOR_H
#define VENDOR_H

#include "offbench.h"
#include <ob/cuda.h>
#include <ob/library.h>

#define LIBRARY

#ifdef OB_GPU

static void *blas, *handle;

static inline bool blas_starts(void *library) {
    return !OB_CALL(library, cublasCreate_v2, (void **), &handle);
}

static inline void blas_open(void) {
    if (blas)
        return;
    blas =
        ob_library_open((const char *[]){"libcublas.so.13", "libcublas.so.12", NULL}, blas_starts);
    if (!blas)
        ob_quit("skipped", "the library path has no cuBLAS that starts with this driver");
    int version = 0;
    OB_CALL(blas, cublasGetVersion_v2, (void *, int *), handle, &version);
    ob_fact("library", "cuBLAS %d.%d.%d", version / 10000, version / 100 % 100, version % 100);
}

static inline void blas_finish(int error) {
    if (error)
        ob_quit("crashed", "cuBLAS error %d", error);
    ob_cuda_wait();
}

/* Defines name(n, a, b, c) for c = a b. */
#define DEFINE_GEMM(name, real, cublas, openblas) \
    static inline void name(int n, const real *a, const real *b, real *c) { \
        blas_open(); \
        blas_finish(OB_CALL(blas, cublas, \
                            (void *, int, int, int, int, int, real *, const real *, int, \
                             const real *, int, real *, real *, int), \
                            handle, 0, 0, n, n, n, &(real){1}, a, n, b, n, &(real){0}, c, n)); \
    }

static inline void blas_sgemv(bool transposed, int rows, int n, const float *a, const float *x,
                              int stride, float *y) {
    blas_open();
    blas_finish(OB_CALL(blas, cublasSgemv_v2,
                        (void *, int, int, int, float *, const float *, int, const float *, int,
                         float *, float *, int),
                        handle, transposed, rows, n, &(float){1}, a, n, x, stride, &(float){0}, y,
                        1));
}

#else

enum { COLUMN_MAJOR_ORDER = 102, NO_TRANSPOSE = 111 };

static void *blas;

static inline const char *blas_text(const char *function) {
    return ((const char *(*)(void))ob_library_function(blas, function))();
}

/* An OpenBLAS older than the processor falls back to a kernel without AVX, several times slower. */
static inline void blas_choose_kernel(void) {
#if defined(__AVX512VL__)
    setenv("OPENBLAS_CORETYPE", "SkylakeX", 0);
#elif defined(__AVX2__) && !defined(__SSE4A__)
    setenv("OPENBLAS_CORETYPE", "Haswell", 0);
#elif defined(__AVX2__)
    setenv("OPENBLAS_CORETYPE", "Zen", 0);
#endif
}

static inline bool blas_has_threads(void *library) {
    return ((int (*)(void))ob_library_function(library, "openblas_get_parallel"))() ||
           omp_get_num_procs() == 1;
}

/* Red Hat's libopenblas is the serial build, and its threaded ones have names of their own. */
static inline void blas_open(void) {
    if (blas)
        return;
    blas_choose_kernel();
    blas = ob_library_open(
        (const char *[]){"libopenblas.so.0", "libopenblasp.so.0", "libopenblaso.so.0", NULL},
        blas_has_threads);
    if (!blas)
        ob_quit("skipped", "the library path has no OpenBLAS with threads");
    const char *config = blas_text("openblas_get_config"),
               *version = config + strcspn(config, "0123456789");
    ob_fact("library", "OpenBLAS %.*s, %s, %d threads", (int)strcspn(version, " "), version,
            blas_text("openblas_get_corename"),
            ((int (*)(void))ob_library_function(blas, "openblas_get_num_threads"))());
}

#define DEFINE_GEMM(name, real, cublas, openblas) \
    static inline void name(int n, const real *a, const real *b, real *c) { \
        blas_open(); \
        OB_CALL(blas, openblas, \
                (int, int, int, int, int, int, real, const real *, int, const real *, int, real, \
                 real *, int), \
                COLUMN_MAJOR_ORDER, NO_TRANSPOSE, NO_TRANSPOSE, n, n, n, 1, a, n, b, n, 0, c, n); \
    }

static inline void blas_sgemv(bool transposed, int rows, int n, const float *a, const float *x,
                              int stride, float *y) {
    blas_open();
    OB_CALL(
        blas, cblas_sgemv,
        (int, int, int, int, float, const float *, int, const float *, int, float, float *, int),
        COLUMN_MAJOR_ORDER, NO_TRANSPOSE + transposed, rows, n, 1, a, n, x, stride, 0, y, 1);
}

#endif

DEFINE_GEMM(blas_sgemm, float, cublasSgemm_v2, cblas_sgemm)
DEFINE_GEMM(blas_dgemm, double, cublasDgemm_v2, cblas_dgemm)

#endif
