/* What the transformations that put the bodies of several loops under one header have in common. */
#ifndef LOOP_FUSION_H
#define LOOP_FUSION_H

#include "source/ir/target.h"

/* Returns whether the indices of two loops have one type and the same values, in every build. */
bool have_same_iterations(const Target *target, const Loop *a, const Loop *b);

/* Returns whether `body` can use another index in the position of `index`. */
bool can_rename_index(const Node *body, const Symbol *index, const Symbol *replacement);
const Node *rename_index(const Node *body, const Symbol *index, const Symbol *replacement);

/* Appends the statements of `body`. It stays a block if it declares a name that `scope`, or the
 * text in `scope_span`, uses for anything else. */
void append_statements(GPtrArray *statements, const Node *body, const Node *scope, Span scope_span);

#endif
