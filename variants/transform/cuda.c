/* The baseline: the three plain CUDA kernels of stages.cu. */
#include "transform.h"
#include <ob/cuda.h>

#define LIBRARY

int launch_stages(size_t n, const float *a, const float *b, float *out);

STEP {
#pragma omp target data use_device_ptr(a, b, out)
    {
        int error = launch_stages(n, a, b, out);
        if (error)
            ob_quit("skipped", "the CUDA runtime does not launch on this driver: error %d", error);
        ob_cuda_wait();
    }
}
