/* How an access moves through memory as a loop advances. */
#ifndef STRIDES_H
#define STRIDES_H

#include "source/dependence/effects.h"

/* An index that is loaded from memory counts as long. One such as (i + 1) % n is unknown. */
typedef enum { STRIDE_ZERO, STRIDE_SHORT, STRIDE_LONG, STRIDE_UNKNOWN } Stride;

Stride classify_stride(const Effects *effects, const Access *access, const Loop *loop);

/* Returns the change of `subscript` for a unit change of the loop's index; null if it varies. */
const Polynomial *get_stride(const Effects *effects, const Polynomial *subscript, const Loop *loop);

/* Returns a positive score if the accesses under `root` are mostly adjacent in consecutive
 * iterations, and a negative one if they are mostly far apart. A store counts for more, because no
 * cache gathers stores. */
int score_adjacency(const Effects *effects, const Node *root, const Loop *loop);

#endif
