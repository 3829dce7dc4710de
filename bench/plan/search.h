/* Decides what tune tries next, from nothing but what it has measured.
 *
 * The first stage matters most, so all of its points are tried. The best two ways of dealing out
 * iterations are then improved a stage at a time, and the best of all gets its construct and the
 * second stage tried once more. */
#ifndef SEARCH_H
#define SEARCH_H

#include "plan/search_space.h"

typedef struct {
    Point point;
    double seconds; /* infinity if it failed */
} Probe;

/* The points to measure next, given an array of Probe. None when the search is over. */
GArray *search_next(const Space *space, const GArray *probes);

#endif
