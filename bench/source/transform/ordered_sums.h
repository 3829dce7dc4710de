/* Lets several threads share a loop whose floating-point sums must keep their order. For each slice
 * of the loop, the threads compute the terms into buffers, and one of them then adds those in
 * order.
 *
 *   for (k = 0; k < n; k++)              for (k_slice = 0; k_slice < n; k_slice += 256) {
 *       sum += expf(x[k]);          =>       parallel for (slot...) terms[slot] = expf(x[k]);
 *                                            for (slot...) sum += terms[slot];
 *                                        }
 *
 * A product has a buffer for each factor, so that a fused multiply-add still rounds only once. */
#ifndef ORDERED_SUMS_H
#define ORDERED_SUMS_H

#include "source/ir/loop_nest.h"

/* Returns what it takes to buffer the terms of each Reduction of the canonical loop `statement`. */
Preconditions check_ordered_sums(const Target *target, const Node *statement,
                                 const GPtrArray *reductions);

/* Returns the NODE_SLICED_LOOP that replaces `statement`. */
const Node *buffer_ordered_sums(LoopNest *nest, const Node *statement, const GPtrArray *reductions);

/* Sets the slice length and the buffers' lengths. Returns false if the buffers do not fit. */
bool lay_out_term_buffers(LoopNest *nest);

#endif
