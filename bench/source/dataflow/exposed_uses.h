/* Finds upward-exposed uses of scalar variables. */
#ifndef EXPOSED_USES_H
#define EXPOSED_USES_H

#include "source/ir/node.h"

/* Returns whether `statement` may read `variable` before it assigns it. */
bool has_exposed_use(const Node *statement, const Symbol *variable);

#endif
