/* The code that can run around a function: its callers, their host threads, and the handlers. */
#ifndef CALLERS_H
#define CALLERS_H

#include "source/dataflow/points_to.h"
#include "source/ir/directive.h"

typedef struct {
    GHashTable *callers;             /* for a function, an array of its transitive callers */
    GHashTable *parallel_constructs; /* for a function, a host construct under which it is called */
    bool has_exception_handler;      /* or a call of setjmp */
    bool has_exit_handler;           /* or a destructor */
} CallerGraph;

CallerGraph build_caller_graph(const Codebase *codebase, PointsTo *points_to);

/* The caller frees the array. */
GPtrArray *list_callers(const CallerGraph *graph, const Node *function);

/* Returns null if only one host thread runs `function`, as far as OpenMP constructs show. */
const Directive *find_host_parallel_construct(const CallerGraph *graph, const Node *function);

#endif
