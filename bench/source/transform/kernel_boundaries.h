/* What the transformations that turn one region into several kernels have in common. */
#ifndef KERNEL_BOUNDARIES_H
#define KERNEL_BOUNDARIES_H

#include "source/ir/target.h"

/* Returns whether several kernels with the target's directive, under one `target data` with its
 * maps, see the memory that one kernel would. */
bool can_span_kernels(const Target *target);

#endif
