/* What a statement of host code reads, writes and maps, with the functions that it calls. The body
 * of a target region counts as host code. */
#ifndef HOST_EFFECTS_H
#define HOST_EFFECTS_H

#include "source/dataflow/points_to.h"

typedef struct {
    const Origin *origin; /* may be an ORIGIN_PARAMETER of the statement's function */
    const char *member;   /* that the access names; or null */
    bool may_release;     /* the object, or do anything else with it */
    Type type;            /* TYPE_OTHER if it may be any */
    bool writes;
} Touch;

typedef struct {
    GPtrArray *touches;
    GPtrArray *constructs;    /* the target and data directives */
    GPtrArray *callees;       /* transitively */
    const Node *unknown_call; /* the first that may access whatever has escaped; or null */
    const Node *obstacle;     /* the first that no update can be placed around; or null */
    bool assigns_pointers;
    bool calls_exit;
    bool may_throw;        /* or call longjmp */
    bool has_guarded_exit; /* a conditional call that may not return */
} HostEffects;

/* The result is cached. `root` is `function`, or a node of it. */
const HostEffects *get_host_effects(PointsTo *points_to, const Node *function, const Node *root);

/* Returns the Touches of what the host reads to evaluate the directive's clauses. */
GPtrArray *list_clause_touches(PointsTo *points_to, const Node *function,
                               const Directive *directive);

/* Returns whether strict aliasing keeps an access of type `a` away from an object of type `b`. */
bool are_distinct_types(const Node *function, Type a, Type b);

/* Returns the directives of the function's file that start in `span`. */
GPtrArray *list_directives_in(const Node *function, Span span);

bool is_device_construct(const Directive *directive);

#endif
