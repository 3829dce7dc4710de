/* Checks and times the copies of a region inside the running program, each from the same snapshot
 * of device memory. An instrumented region has this form:
 *
 *   while (ob_turn(REGION, LOCATION))
 *       if (ob_copy() == 1 && GUARD) { COPY } else
 *       if (ob_copy() == 2) { COPY } else
 *       ORIGINAL
 *
 * - The tests are in ascending order from 1, without gaps. Each calls ob_copy once, before it
 *   evaluates its guard. A false guard falls through to ORIGINAL, which is then not executed.
 * - No COPY has `nowait`. If ORIGINAL has it, a last test for 0 selects a synchronous copy of it.
 * - A COPY may launch any number of kernels, and may allocate and map scratch memory that it frees
 *   again. Its time runs from its test to the end of the pass, and so includes the guard.
 * - ORIGINAL may launch up to 16 kernels. Their variables stay mapped during the replay, as under
 *   one `target data`, and `target update` and `always` transfer nothing.
 * - Only device memory is restored and compared, so host code in COPY or ORIGINAL must write no
 *   variable that outlives it. Instrumented regions do not nest.
 *
 * For entry INDEX of the plan (plan.h), the probe sends these lines:
 *
 *   trying INDEX TURN
 *   tried INDEX TURN EXCESS TEAMS THREADS GENERIC SECONDS...
 *   guard-false INDEX TURN
 *   checking-pointers INDEX       a crash before the next line shows an access to untracked memory
 *   replayed INDEX CHANGED_BYTES, or: refused INDEX REASON
 */
#ifndef OB_REPLAY_H
#define OB_REPLAY_H

#include "libomptarget.h"

#include <stdbool.h>

/* Returns true if `start` belongs to a replay, which has then handled the launch. */
bool ob_intercept_launch(const struct ob_start *start);

/* Returns the map type bits to clear in a data construct of the calling thread, so that a copy does
 * not transfer or unmap the variables of the snapshot. Returns 0 outside a replay. */
int64_t ob_get_suppressed_map_bits(bool is_update);

/* Ends a pass through the region numbered `region`, and returns true if another follows. If
 * `location` is not null, a call that launches nothing is profiled as a host call there. */
int ob_turn(int region, const char *location);

/* Returns the number of the copy to run in this pass, or -1 outside a replay. */
int ob_copy(void);

#endif
