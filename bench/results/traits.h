/* What a region's source shows about its speed, under one way of dealing out its iterations. */
#ifndef TRAITS_H
#define TRAITS_H

#include <stdbool.h>

/* A text is null where there is no such thing. */
typedef struct {
    const char *unshared;          /* the index of a parallel loop that each thread runs alone */
    const char *strided, *stride;  /* an access whose neighbours lie far apart, and how far */
    const char *adjacent;          /* the index along which they would not */
    const char *reloaded;          /* a load that other iterations make too */
    const char *math;              /* the costly functions that it calls */
    const char *sum, *summed_over; /* a real that a loop without `simd` adds to, and that index */
    const char *atomic;            /* the element that an atomic updates */
    bool one_address;              /* which is the same in every iteration */
    bool is_strided_store;         /* `strided` is a store */
    bool long_loop;                /* an iteration goes through memory in a loop of its own */
    bool brief;                    /* it has no long loop at all, even in what it calls */
    int loads, math_calls; /* in the text of one iteration, with its short loops written out */
} Traits;

#endif
