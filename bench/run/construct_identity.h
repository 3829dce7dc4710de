/* Derives from the source what `compare` needs to find a construct again after an edit. */
#ifndef CONSTRUCT_IDENTITY_H
#define CONSTRUCT_IDENTITY_H

#include "results/constructs.h"
#include "source/ir/target.h"

/* Returns a hash of the exact text of `target`, directives included. */
const char *compute_source_id(const Target *target);

/* `unreached_targets` are the program's regions that never ran. */
ConstructIdentity identify_region(const char *name, const Target *target,
                                  const GPtrArray *unreached_targets);

/* For a construct that has no Target. `directive` is null if its source was not found. */
ConstructIdentity identify_directive(const char *name, ConstructKind kind,
                                     const Directive *directive);

#endif
