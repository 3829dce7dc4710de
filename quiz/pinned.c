/* Copies the same bytes to the device from ordinary memory and from pinned memory. */
#include "pinned.h"
#include "lab.h"

enum { BYTES = 1 << 27 };

static void *on_device;

static void send(void *from) {
    omp_target_memcpy(on_device, from, BYTES, 0, 0, omp_get_default_device(),
                      omp_get_initial_device());
}

EXPERIMENT {
    on_device = ob_device_alloc(BYTES);
    void *pageable = malloc(BYTES);
    void *pinned = llvm_omp_target_alloc_host(BYTES, omp_get_default_device());
    ob_time("pageable", send, memset(pageable, 1, BYTES));
    ob_time("pinned", send, memset(pinned, 1, BYTES));
    ob_fact("gigabytes", "%g", 1e-9 * BYTES);
    free(pageable);
}
