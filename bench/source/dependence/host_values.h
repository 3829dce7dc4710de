/* Decides what the host can evaluate in a guard or a trip count. A variable qualifies only if the
 * region is certain to see the host's value of it. */
#ifndef HOST_VALUES_H
#define HOST_VALUES_H

#include "source/ir/target.h"

bool is_host_evaluable(const Target *target, const Node *expression);
bool is_host_polynomial(const Target *target, const Polynomial *polynomial);

/* Returns whether a guard can repeat the text of `expression`, even where the region would not have
 * evaluated it. */
bool is_guard_operand(const Target *target, const Node *expression);

/* Returns whether `expression` divides by something other than a constant. */
bool may_divide_by_zero(const Node *expression);

/* Returns whether the region uses the mapped copy of a scalar, and not a firstprivate one. */
bool is_mapped_scalar(const Target *target, const Symbol *variable);

/* `variable` has static storage duration. */
bool may_be_declare_target(const Codebase *codebase, const Symbol *variable);

#endif
