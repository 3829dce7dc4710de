/* Recognizes updates that commute with each other, as in a reduction. */
#ifndef UPDATES_H
#define UPDATES_H

#include "source/ir/node.h"

/* Returns the operator with which `node` combines `lvalue` and a value that does not use it; or
 * OPERATOR_NONE. `node` is an assignment, or an `if` that keeps a minimum or a maximum. A
 * subtraction counts as an addition. */
Operator match_update(const Node *node, const Node *lvalue);

/* Returns the operator if every use of `variable` under `root` is a statement that updates it with
 * that one operator; else OPERATOR_NONE. */
Operator match_reduction(const Node *root, const Symbol *variable);

/* Returns whether `operation` is && or ||. Combining its partial results turns a variable into 0 or
 * 1 even if the loop is empty, so it is a reduction only where a clause declares one. */
bool is_logical_operator(Operator operation);

#endif
