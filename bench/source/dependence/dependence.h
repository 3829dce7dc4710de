/* Decides whether a loop carries a dependence through memory. */
#ifndef DEPENDENCE_H
#define DEPENDENCE_H

#include "source/dependence/effects.h"

/* Returns what it takes for the iterations of `loop`, a NODE_FOR under `effects->root`, to touch
 * no common location other than the variables in `ignored`, which is an array of Symbol. */
Preconditions check_independence(const Target *target, const Effects *effects, const Node *loop,
                                 const GPtrArray *ignored);

/* Returns why the iterations of `loop` conflict in every run of more than a few; or null. */
const char *find_certain_conflict(const Target *target, const Effects *effects, const Node *loop,
                                  const GPtrArray *ignored);

#endif
