/* Limits on what a launch may cost in shared memory and in compilation time. */
#ifndef TILE_LAYOUT_H
#define TILE_LAYOUT_H

#include "source/ir/loop_nest.h"

/* Sets the launch's run length, and each tile's fetch axis and padding. Returns whether the tiles
 * fit in a team's shared memory. */
bool lay_out_tiles(LoopNest *nest);

/* Returns the shared memory that the launch's buffers can take in any build. */
int count_buffer_bytes(const LoopNest *nest);

/* Returns whether the launch's block is small enough to pay off and to compile quickly. */
bool is_within_size_limit(const LoopNest *nest);

#endif
