/* Finds the objects that a pointer of host code may point to, over the whole program. The analysis
 * ignores control flow, and treats all members with one name as one variable. */
#ifndef POINTS_TO_H
#define POINTS_TO_H

#include "source/ir/host_value.h"
#include "source/ir/unit.h"

typedef enum {
    ORIGIN_UNKNOWN,   /* any object whose address has escaped */
    ORIGIN_STATIC,    /* any variable with static storage, by an initializer outside functions */
    ORIGIN_VARIABLE,  /* the storage of the Symbol `site` */
    ORIGIN_HEAP,      /* what the Node `site` allocates */
    ORIGIN_PARAMETER, /* whatever the caller passes for the Symbol `site` */
} OriginKind;

/* Equal origins are the same object. */
typedef struct {
    OriginKind kind;
    const void *site;
    const Node *call; /* of the function that allocates and returns it; or null for any */
} Origin;

typedef struct PointsTo PointsTo;

typedef struct {
    PointsTo *points_to;
    const Node *function; /* whose parameters stay ORIGIN_PARAMETER; or null to resolve them too */
    GPtrArray *origins;   /* receives the result */
    GPtrArray *functions; /* receives those whose code the result depends on; may be null */
} OriginQuery;

PointsTo *analyze_pointers(const Codebase *codebase);

/* These add what `expression` points to, what `lvalue` lies in, what the caller may pass for an
 * origin, and what `value` points to or, as a whole variable, lies in. */
void find_pointees(OriginQuery *query, const Node *expression);
void find_storage(OriginQuery *query, const Node *lvalue);
void resolve_origin(OriginQuery *query, const Origin *origin);
void find_value_pointees(OriginQuery *query, const HostValue *value);
void find_value_storage(OriginQuery *query, const HostValue *value);

/* Returns whether a call that cannot be analysed may reach one of `origins`. */
bool may_have_escaped(PointsTo *points_to, const GPtrArray *origins);

/* Both arrays must be resolved. */
bool may_overlap(PointsTo *points_to, const GPtrArray *a, const GPtrArray *b);

/* Returns the definition that `call` certainly runs; or null. */
const Node *get_callee(const Node *call);

/* Returns the call's argument for `parameter` of `function`; or null. */
const Node *find_call_argument(const Node *call, const Node *function, const Symbol *parameter);

/* If `call` swaps two lvalues, stores them and returns true. */
bool match_swap(const Node *call, const Node *operands[2]);

#endif
