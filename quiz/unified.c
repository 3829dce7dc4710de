/* Which address a region sees for a host array, and what is copied, with and without UNIFIED. */
#ifdef UNIFIED
#pragma omp requires unified_shared_memory
#endif
#include "lab.h"

enum { N = 1000 };

EXPERIMENT {
    int *data = calloc(N, sizeof *data);
    uintptr_t seen = 0;
    struct ob_trace trace = {0};
    ob_trace_into(&trace, data);
#pragma omp target map(tofrom : data[0 : N]) map(from : seen)
    {
        data[0] = 1;
        seen = (uintptr_t)data;
    }
    ob_trace_into(NULL, NULL);
    ob_fact("address", "%s", seen == (uintptr_t)data ? "same" : "different");
    ob_fact("written", "%d", data[0]);
    traced("bytes", trace.to_device + trace.from_device);
    free(data);
}
