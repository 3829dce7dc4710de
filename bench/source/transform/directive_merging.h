/* Merges a target's directives into one, without changing what any clause means. */
#ifndef DIRECTIVE_MERGING_H
#define DIRECTIVE_MERGING_H

#include "source/ir/loop_nest.h"

/* Returns what it takes to distribute the first `depth` loops with one new directive. */
Preconditions check_merge(const LoopNest *nest, int depth);

/* Returns whether the target's first directive is a lone `target` that stays as it is. */
bool keeps_lone_target(const Target *target);

/* Returns a directive with `leaves` and the chain's clauses other than its tuning clauses. It
 * privatizes what the first `associated_depth` loops do not. */
Directive *merge_chain(LoopNest *nest, int leaves, int associated_depth);

/* Puts `directive` before the outermost loop, in the position of the chain that it merges. */
void replace_chain(LoopNest *nest, const Directive *directive);

/* Adds a private clause for those of the target's private variables that `loop` uses, that
 * `directive` does not list yet, and that are not indices of the levels before `associated_depth`.
 */
void add_private_clause(const LoopNest *nest, Directive *directive, const Node *loop,
                        int associated_depth);

/* Adds a reduction clause for each reduction that the analysis has found. */
void add_found_reductions(LoopNest *nest, Directive *directive);

/* These check and make the inner parallel loops serial. */
Preconditions check_serialization(const Target *target);
void serialize_inner_loops(LoopNest *nest);
void note_removed_directive(LoopNest *nest, const Directive *inner);

/* Replaces the source directive `origin` by `replacement`; or removes it, if that is null. */
void replace_directive(LoopNest *nest, const Directive *origin, const Directive *replacement);

#endif
