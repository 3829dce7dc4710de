/* The CUDA driver's per-thread current context. Only the thread that loads this library has one.
 * The context functions print their names when they succeed. */
#include <stdio.h>

enum { ERROR_INVALID_CONTEXT = 201 };

static int device_context;
static _Thread_local void *current_context;

__attribute__((constructor)) static void set_initial_context(void) {
    current_context = &device_context;
}

int cuCtxGetCurrent(void **context) {
    *context = current_context;
    return 0;
}

int cuCtxPushCurrent_v2(void *context) {
    current_context = context;
    return puts("push") < 0;
}

int cuCtxPopCurrent_v2(void **context) {
    *context = current_context;
    current_context = NULL;
    return puts("pop") < 0;
}

int cuCtxSynchronize(void) {
    return current_context == &device_context ? puts("synchronize") < 0 : ERROR_INVALID_CONTEXT;
}

/* A query that succeeds and leaves its outputs unchanged. */
#define DEFINE_QUERY(name) \
    int name(void) { \
        return 0; \
    }

DEFINE_QUERY(cuCtxGetDevice)
DEFINE_QUERY(cuDeviceGetAttribute)
DEFINE_QUERY(cuDeviceGetName)
DEFINE_QUERY(cuDeviceGetUuid_v2)
DEFINE_QUERY(cuDriverGetVersion)
DEFINE_QUERY(cuMemGetInfo_v2)
