/* The input of adjacency and outlinks: a matrix of 0s and 1s. */
#include "offbench.h"

#define PATTERNS "random sparse empty full"

INPUT {
    static const double density[] = {0.5, 0.01, 0, 1};
    return random < density[pattern];
}
