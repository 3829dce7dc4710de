/* What can make one region slow, each with its evidence, its cure, and how much it could cost. */
#ifndef SUSPECTS_H
#define SUSPECTS_H

#include "results/row.h"
#include "results/setup.h"

typedef struct {
    Cause cause;
    const char *evidence, *cure;
    double weight; /* roughly the slowdown that it could explain; it only orders suspects */
} Suspect;

/* The weightiest. Its cause is CAUSE_UNKNOWN if nothing is suspect. */
Suspect suspects_first(const Row *row, const Region *region, const Setup *setup);

#endif
