/* Records where host code accesses the array of a walk. */
#ifndef HOST_ACCESSES_H
#define HOST_ACCESSES_H

#include "source/dataflow/array_walk.h"

bool is_evaluated_conditionally(const Node *root, const Node *node);

bool has_exit(const Node *statement);

/* `code` is the statement, or the part of it that runs first. */
void visit_host_code(const ArrayWalk *walk, HostStatement position, const Node *code);

#endif
