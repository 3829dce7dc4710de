/* Calls a function that exists only on the device: from a target region, or with FROM_HOST from
 * the host. */
#include "lab.h"

int twice(int x);

#pragma omp begin declare target device_type(nohost)
int twice(int x) {
    return 2 * x;
}
#pragma omp end declare target

EXPERIMENT {
    int result = 0;
#ifndef FROM_HOST
#pragma omp target map(from : result)
#endif
    result = twice(21);
    ob_fact("result", "%d", result);
}
