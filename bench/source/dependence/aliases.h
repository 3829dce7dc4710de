/* Decides whether accesses with different bases can touch the same memory. */
#ifndef ALIASES_H
#define ALIASES_H

#include "source/dependence/effects.h"

/* Returns what it takes for `a` and `b` never to overlap: nothing, guards on the address ranges of
 * their bases, or the assumption `independence`. Both must be accesses of `effects`, whose root is
 * the target's nest or derives from it. */
Preconditions check_disjoint(const Target *target, const Effects *effects, const Access *a,
                             const Access *b);

/* Returns whether `variable` is an array of the target's function, or a pointer of it that always
 * leads to memory that it has allocated, in every build. */
bool is_function_owned_array(const Target *target, const Symbol *variable);

/* Returns the name of the access's array or variable, for a message. */
const char *get_access_name(const Access *access);

/* Returns whether the canonical loop `statement` may write what its start expression reads. A
 * serial loop evaluates that expression once, and a parallel one in each thread. */
bool may_overwrite_start(const Target *target, const Effects *effects, const Node *statement);

#endif
