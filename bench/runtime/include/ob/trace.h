/* Transfers and launches as the OpenMP runtime reports them, through OMPT. */
#ifndef OB_TRACE_H
#define OB_TRACE_H

#include <stdbool.h>
#include <stddef.h>

struct ob_trace {
    size_t to_device, from_device; /* bytes */
    int allocations;
    int regions;      /* launched on the default device */
    int host_leagues; /* teams constructs that ran on the host, outside any region */
};

/* False when the runtime has no OMPT device callbacks: every count is then 0. */
bool ob_trace_works(void);

/* Adds events to `trace` until it is called with null. With `only`, counts just the transfers and
 * allocations for that host address. */
void ob_trace_into(struct ob_trace *trace, const void *only);

#endif
