#include <ob/cuda.h>
#include <ob/kernel.h>
#include <ob/library.h>

#include <dlfcn.h>
#include <stdio.h>

/* Values of the driver API's enumerations. */
enum { SCHED_SPIN = 1, MULTIPROCESSOR_COUNT = 16, L2_CACHE_SIZE = 38, THREADS_PER_UNIT = 39 };
enum { ERROR_INVALID_CONTEXT = 201 };

static void *driver, *context;
static int (*synchronize)(void);

static int attribute(int which, int card) {
    int value = 0;
    OB_CALL(driver, cuDeviceGetAttribute, (int *, int, int), &value, which, card);
    return value;
}

void ob_cuda_open(struct ob_device *device) {
    driver = ob_library_open((const char *[]){"libcuda.so.1", NULL}, NULL);
    int card = 0;
    /* The OpenMP runtime leaves its context current on this thread. */
    if (!driver || OB_CALL(driver, cuCtxGetDevice, (int *), &card))
        ob_quit("host-fallback", "the target region did not run on an NVIDIA GPU");
    OB_CALL(driver, cuCtxGetCurrent, (void **), &context);
    synchronize = ob_library_function(driver, "cuCtxSynchronize");

    /* libomptarget sleeps until a kernel ends, which adds 50 to 300 us. Drivers before 530 have no
     * way to change that. */
    if (dlsym(driver, "cuCtxSetFlags"))
        OB_CALL(driver, cuCtxSetFlags, (unsigned), SCHED_SPIN);

    unsigned char uuid[16] = {0};
    size_t total = 0;
    OB_CALL(driver, cuDeviceGetName, (char *, int, int), device->name, sizeof device->name, card);
    OB_CALL(driver, cuDeviceGetUuid_v2, (void *, int), uuid, card);
    OB_CALL(driver, cuMemGetInfo_v2, (size_t *, size_t *), &device->memory, &total);
    snprintf(device->identity, sizeof device->identity, "GPU-%02x%02x%02x%02x", uuid[0], uuid[1],
             uuid[2], uuid[3]);
    device->units = attribute(MULTIPROCESSOR_COUNT, card);
    device->capacity = (size_t)device->units * attribute(THREADS_PER_UNIT, card);
    device->cache = attribute(L2_CACHE_SIZE, card);

    int version = 0;
    OB_CALL(driver, cuDriverGetVersion, (int *), &version);
    ob_fact("driver", "CUDA %d.%d", version / 1000, version % 1000 / 10);
}

static int synchronize_in_saved_context(void) {
    int error = OB_CALL(driver, cuCtxPushCurrent_v2, (void *), context);
    if (error)
        return error;
    error = synchronize();
    OB_CALL(driver, cuCtxPopCurrent_v2, (void **), &(void *){NULL});
    return error;
}

void ob_cuda_wait(void) {
    int error = synchronize();
    /* A new host thread has no context until libomptarget needs one on it. */
    if (error == ERROR_INVALID_CONTEXT)
        error = synchronize_in_saved_context();
    if (error)
        ob_quit("crashed", "CUDA error %d", error);
}
