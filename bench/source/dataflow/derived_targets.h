/* A transformation that changes which loops nest derives a new target, on which the later steps and
 * their analyses work. It has the position and the directives of the source's target. */
#ifndef DERIVED_TARGETS_H
#define DERIVED_TARGETS_H

#include "source/ir/target.h"

/* Returns the body of the innermost of the target's first `depth` loops. */
const Node *get_nest_body(const Target *target, int depth);

/* Returns the target with only its first `depth` loops, of which the innermost has `body`. */
Target *derive_target(const Target *target, int depth, const Node *body);

/* Makes `loop` the next level of a derived target's nest, and returns what it takes to run the
 * whole nest in parallel. `loop->statement` must be the body of the nest. */
Preconditions append_parallel_loop(Target *target, Loop loop);

#endif
