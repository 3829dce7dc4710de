/* Decides whether the rewriter understands a target region well enough to change it at all. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include "source/ir/target.h"

/* Returns the pins that any rewrite of the region needs, or the reason for skipping it. The target
 * must have its directives, its nest and its effects. */
Preconditions check_support(const Target *target);

#endif
