/* What must hold for an analysis result or a transformation to be valid; or why it cannot be. */
#ifndef PRECONDITIONS_H
#define PRECONDITIONS_H

#include "source/ir/directive.h"
#include "source/ir/polynomial.h"

/* The values of the setting ASSUME, as bits. */
typedef enum {
    ASSUME_REASSOCIATION = 1 << 0,
    ASSUME_INDEPENDENCE = 1 << 1,
    ASSUME_NO_HOST_ACCESS = 1 << 2,
} AssumptionKind;

/* In the order of the bits, and terminated by null. */
extern const char *const assumption_names[];

/* A fact that neither the source nor a guard can establish. */
typedef struct {
    AssumptionKind kind;
    const char *statement; /* the fact, as a clause of a sentence */
} Assumption;

/* The elements base[first] to base[last]; or, if `first` is null, the object `base` itself. */
typedef struct {
    const Node *base;
    const Polynomial *first, *last;
} AddressRange;

/* A test that the host evaluates before the region. */
typedef struct {
    enum {
        GUARD_NONNEGATIVE,   /* polynomial >= 0 */
        GUARD_DISJOINT,      /* the ranges do not overlap */
        GUARD_VALUE,         /* the named constant has the value that it has in this build */
        GUARD_LOOP_RUNS,     /* the loop has at least one iteration */
        GUARD_POSITIVE_STEP, /* the loop advances towards its limit */
        GUARD_LIMIT_AT_MOST, /* the loop's limit does not exceed `maximum` */
        GUARD_EXPRESSION,    /* an expression is true */
    } kind;
    const Polynomial *polynomial;
    AddressRange ranges[2];
    const Node *constant;
    const Loop *loop;
    int maximum;
    const char *expression;
    const Clause *clause; /* that the expression comes from; or null */
} Guard;

typedef enum {
    REFUSAL_NONE,
    REFUSAL_UNSUPPORTED, /* the IR does not model a construct, or cannot print it */
    REFUSAL_BUILD,       /* another build may differ in a way that no guard can test */
    REFUSAL_DEPENDENCE,  /* the transformation would violate a dependence */
    REFUSAL_RACE,        /* the user's own parallel loop has a data race */
    REFUSAL_UNPROFITABLE /* the parameters do not suit the nest */
} RefusalKind;

/* A zero-initialized value means that nothing is required. */
typedef struct {
    RefusalKind refusal;
    const char *reason; /* for the refusal, as the clause that follows "because" */
    GPtrArray *guards;
    GPtrArray *pins; /* of Conditional: each must take the branch that it takes in this build */
    GPtrArray *assumptions;
} Preconditions;

G_GNUC_PRINTF(2, 3) Preconditions refuse_because(RefusalKind kind, const char *format, ...);

/* These copy an array before they extend it, so a Preconditions value can be copied freely. */
void require_guard(Preconditions *preconditions, Guard guard);
void require_pin(Preconditions *preconditions, const Conditional *conditional);
void require_assumption(Preconditions *preconditions, AssumptionKind kind, const char *statement);

/* Adds `more`, and keeps the first refusal. Returns whether there is no refusal. */
bool require_all(Preconditions *preconditions, Preconditions more);

/* Returns the mask of the assumptions' kinds. */
int get_assumption_kinds(const Preconditions *preconditions);

/* These return the assumptions' statements joined by "and", and their value of ASSUME. */
const char *describe_assumptions(const Preconditions *preconditions);
const char *spell_assumption_kinds(int kinds);

#endif
