#ifndef TUNED_H
#define TUNED_H

#include "plan/blend.h"

/* All that tune found for a kernel at one size. */
typedef struct {
    RegionSearch search;
    const char *unshaped; /* why only directives are searched */
    Pick reshaped;        /* if it is faster than the best directive */
    Pick blend;           /* if it is faster again */
    Pick best;
    GPtrArray *parts; /* of the best */
    const char *saved;
} Tuned;

/* As plain text. */
void tuned_print(const Tuned *tuned);

#endif
