/* Detects unused transfers and unused allocations.
 *
 * A transfer to a device is unused if all of its bytes are overwritten or freed before a kernel has
 * run on that device. An allocation is unused if no kernel runs on its device during its lifetime.
 * A copy out of the memory, to the host or to a device, is a use of both. The caller serializes all
 * calls. */
#ifndef OB_UNUSED_H
#define OB_UNUSED_H

#include "redundancy.h"

/* Counts the start of a kernel on `device`, or its end if `has_ended`. */
void ob_count_kernel(int device, bool has_ended);

/* Applies `operation` to the tracked transfers and allocations, and tallies those that it shows to
 * be unused. If `flow` is not null, a send or an allocation is itself tracked, for that flow. */
void ob_track_usage(struct ob_flow *flow, const struct ob_operation *operation);

/* Tallies what is still unused when the process exits. */
void ob_finish_usage_tracking(void);

#endif
