/* Makes a team copy what its jammed iterations load to tiles in shared memory, where the team uses
 * each element several times or the loads are not coalesced. A long inner loop runs in slices.
 *
 *   for (k = 0; k < n; k++)              for (k_slice = 0; n - k_slice >= 16; k_slice += 16) {
 *       sum += a[i * n + k];        =>       FETCH a_tile; barrier;
 *                                            for (k = k_slice; k < k_slice + 16; k++)
 *                                                sum += a_tile[k - k_slice][i - i_team];
 *                                        }
 *
 * A team at an edge runs the tiled loops for iterations that belong to another team, with zeros for
 * their variables. The step is refused if that could do harm. */
#ifndef TILE_SHARED_H
#define TILE_SHARED_H

#include "source/transform/step.h"

StepValidator validate_tile_shared;
StepApplier apply_tile_shared;

#endif
