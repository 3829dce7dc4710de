/* What the transformations that cut a body into phases have in common. A phase is an element loop
 * or a shared loop, and runs for all iterations of a block before the next phase starts. */
#ifndef PHASES_H
#define PHASES_H

#include "source/dependence/effects.h"
#include "source/ir/loop_nest.h"

/* Returns what it takes to move the statements and declarations of the mapped loops' `body`. */
Preconditions check_phases(const Target *target, const Node *body);

/* Returns whether `expression` changes nothing, and uses only invariants and `variables`. */
bool follows_from_variables(const Effects *effects, const Node *expression,
                            const GPtrArray *variables);

/* Returns whether `statement` only declares scalars that follow from `variables` without a load. If
 * so, adds them to `variables`. */
bool accept_formula(const Effects *effects, const Node *statement, GPtrArray *variables);

/* Returns whether a loop's header and directives allow one execution for several iterations. */
bool can_jam_loop(const Node *statement);

/* Returns whether `statement` has a call or a real division, which compile to branches. */
bool has_branches(const Node *statement);

/* Returns whether every use of `variable` under `node` lies in a loop that has it as its index. */
bool is_only_an_index(const Node *node, const Symbol *variable);

/* Gives each variable that outlives a phase an element for each iteration, and so each of
 * `outer_variables`. Returns null if some variable cannot be declared so. */
const Node *expand_variables(const LoopNest *nest, const Node *body,
                             const GPtrArray *outer_variables);

#endif
