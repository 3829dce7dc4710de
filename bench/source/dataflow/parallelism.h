/* Decides which loops of a target's nest can run in parallel, and what each iteration needs a
 * private copy of. */
#ifndef PARALLELISM_H
#define PARALLELISM_H

#include "source/ir/target.h"

/* Fills the target's fields from `declared` on. Refuses `target->base` if the user's parallel
 * loops race, or if no loop can be parallel. */
void analyze_parallelism(Target *target);

/* Returns what it takes for the loop at `level` to carry no dependence. */
Preconditions prove_parallel(Target *target, int level);

/* Returns whether `directive`, which may be null, unconditionally declares its loops parallel. */
bool declares_parallel(const Target *target, const Directive *directive);

/* Returns whether an outer variable is the index of a loop that `directive` applies to. */
bool is_associated_index(const Directive *directive, const Symbol *variable);

/* Returns whether every use of `variable` under `node` lies in a construct that privatizes it. */
bool is_private_in_every_use(const Node *node, const Symbol *variable);

/* Returns whether the nest reads, or writes, `variable` outside atomic constructs. */
bool has_plain_access(const Target *target, const Symbol *variable, bool is_write);

/* Returns the variables from outside `root` that it may modify, in the order of their first use. */
GPtrArray *list_modified_outer_variables(const Node *root);

#endif
