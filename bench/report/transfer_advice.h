/* Describes a program's redundant and unused transfers, and how to remove them. A profile shows one
 * input and no host accesses, so every piece of advice states the condition under which it keeps
 * the results.
 */
#ifndef TRANSFER_ADVICE_H
#define TRANSFER_ADVICE_H

#include "results/transfers.h"

const char *describe_waste(const Waste *waste);

/* Returns the advice for `waste`, which is an element of `wastes`. Returns "" if the advice for
 * another element covers it. */
const char *advise_on_waste(const Waste *waste, const GPtrArray *wastes);

#endif
