/* The transform as the classic exercise writes it: a kernel for each stage, a thread for each
 * element. */
#include <stddef.h>

enum { BLOCK = 256 };

static __device__ size_t element() {
    return (size_t)blockIdx.x * BLOCK + threadIdx.x;
}

static __global__ void stage_1(size_t n, const float *a, const float *b, float *out) {
    if (element() < n)
        out[element()] = sinf(a[element()]) + cosf(b[element()]);
}

static __global__ void stage_2(size_t n, float *out) {
    if (element() < n)
        out[element()] = logf(out[element()]);
}

static __global__ void stage_3(size_t n, float *out) {
    if (element() < n)
        out[element()] = sqrtf(out[element()]);
}

extern "C" int launch_stages(size_t n, const float *a, const float *b, float *out) {
    unsigned blocks = (n + BLOCK - 1) / BLOCK;
    stage_1<<<blocks, BLOCK>>>(n, a, b, out);
    stage_2<<<blocks, BLOCK>>>(n, out);
    stage_3<<<blocks, BLOCK>>>(n, out);
    return cudaGetLastError();
}
