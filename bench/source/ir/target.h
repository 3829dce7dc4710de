/* A target region: its directives, its loops, and what the analyses know about them. */
#ifndef TARGET_H
#define TARGET_H

#include "source/ir/preconditions.h"
#include "source/ir/unit.h"

enum { MAX_LOOP_DEPTH = 6 };

typedef struct Effects Effects;

typedef enum { REORDERS_FLOAT = 1 << 0, REORDERS_DOUBLE = 1 << 1 } ReorderedType;

/* Returns the ReorderedType bits for sums of `type`. An unknown type may be either. */
static inline int get_reordered_types(Type type) {
    return type.category == TYPE_INTEGER ? 0
           : type.category != TYPE_REAL  ? REORDERS_FLOAT | REORDERS_DOUBLE
           : type.size == sizeof(float)  ? REORDERS_FLOAT
                                         : REORDERS_DOUBLE;
}

typedef struct {
    const Symbol *variable;
    Operator operation;
} Reduction;

/* The bound of a nest's second loop that moves with the index of the first. */
typedef struct {
    const Node *bound; /* null for a rectangular nest */
    bool is_start;
    int slope; /* 1 or -1 */
} Triangle;

typedef struct {
    const SourceFile *file;
    const char *name; /* FILE:LINE */
    Span span;        /* from the first directive to the end of the statement */
    const Node *function;
    const Node *statement; /* that the first directive precedes */
    const Node *nest;      /* the outermost loop, or the statement in its position */

    GPtrArray *members; /* of Target: the consecutive regions that this one fuses; or null */

    GPtrArray *chain;  /* the directives from `target` to that of the outermost loop */
    GPtrArray *inners; /* those that make loops inside the nest parallel */
    GPtrArray *others; /* atomic and simd constructs, and hints */

    /* What any rewrite requires. A refusal is the reason for which the region is skipped. */
    Preconditions base;
    /* What a rewrite requires in addition if it relies on `effects`. */
    Preconditions analysis;
    const Effects *effects; /* of the nest */

    GPtrArray *loops;  /* of Loop: the perfect rectangular nest, outermost first */
    Triangle triangle; /* the part of that rectangle that a derived target's loops run through */
    int collapsed;     /* the number of loops that the chain distributes */
    int declared;      /* the number of outer loops that the source declares parallel */

    /* parallel[k] is what running the first k + 1 loops in parallel requires. */
    Preconditions parallel[MAX_LOOP_DEPTH];
    int parallel_depth; /* the number of those without a refusal */

    GPtrArray *private_variables; /* outer variables of which each iteration needs its own copy */
    GPtrArray *found_reductions;  /* of Reduction: those that no clause declares */
    int reordered_types; /* of ReorderedType: a reduction or an atomic may add these in any order */
} Target;

static inline const Directive *get_first_directive(const Target *target) {
    return target->chain->pdata[0];
}

static inline const Loop *get_target_loop(const Target *target, int level) {
    return target->loops->pdata[level];
}

/* Returns whether raising the index of the loop at `level` moves towards the triangle's edge. */
static inline bool rises_towards_edge(const Target *target, int level) {
    return level ? !target->triangle.is_start
                 : target->triangle.is_start == (target->triangle.slope > 0);
}

#endif
