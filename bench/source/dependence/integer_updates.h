/* An integer update commutes exactly, but a typedef or a macro can make it a real in another build.
 */
#ifndef INTEGER_UPDATES_H
#define INTEGER_UPDATES_H

#include "source/ir/target.h"

/* Adds a guard for each named type and named constant in the updates of `lvalue` under `root`,
 * which tests that it is an integer. Returns false if some type has no spelling. */
bool require_integer_updates(const Target *target, const Node *root, const Node *lvalue,
                             Preconditions *preconditions);

#endif
