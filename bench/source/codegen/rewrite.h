/* The edits that put a transformed nest into its file. */
#ifndef REWRITE_H
#define REWRITE_H

#include "source/codegen/edit.h"
#include "source/transform/proposal.h"

typedef enum {
    REWRITE_DIRECTIVES, /* only directives change */
    REWRITE_SHORT,      /* loops are interchanged in place, or a guard chooses a copy of the nest */
    REWRITE_LAUNCH,     /* a guard chooses a new kernel */
} RewriteKind;

typedef struct {
    LoopNest
        nest; /* with its preconditions and changes; a refusal means that nothing else is set */
    RewriteKind kind;
    GPtrArray *edits;
    GPtrArray *header_edits; /* those among `edits` that add an #include */
    const char *directives;  /* joined by semicolons */
    const char *condition;   /* the run-time guard; or null */
    const char *code;        /* the lines that run if it holds */
    int line_count;          /* that the edits add or change */
} Rewrite;

/* Returns the code for a nest. */
Rewrite *generate_rewrite(const LoopNest *nest);

/* Returns the rewrite of the first proposed schedule that can be applied and printed; or one with a
 * refusal. */
Rewrite *rewrite_target(const Target *target, const ScheduleOptions *options,
                        int granted_assumptions);

/* Returns the changes as one sentence, without its capital and its full stop. */
const char *describe_changes(const Rewrite *rewrite);

#endif
