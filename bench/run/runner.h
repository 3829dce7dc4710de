/* What scheduling and statistics need from whatever builds and runs candidates. */
#ifndef RUNNER_H
#define RUNNER_H

#include "results/row.h"
#include "source/codegen/rewrite.h"

/* A candidate is not tried if the cost model expects a rival to be this many times faster. */
enum { MAX_COST_RATIO = 10 };

/* One way to write a kernel. */
typedef struct {
    const char *name;
    Tier tier;
    Role role;
    GPtrArray *switches; /* as in variants/directives.txt */
    bool custom;         /* its directive is the user's own text */
    const char *skip;    /* why it cannot run here, or null */

    /* For a region of a source that offbench rewrites. */
    const char *region;
    RewriteKind kind;       /* of the search that it belongs to */
    const Rewrite *rewrite; /* once a runner has admitted it */
    double cost;            /* by the cost model; NaN or 0 if it has no estimate */
    const char *code;       /* the whole of a kernel file that has been rewritten; or null */
} Candidate;

typedef struct {
    const Candidate *candidate;
    Row *row;
    bool retired; /* it is to have no more rounds */
} Entry;

/* One candidate's turn in one process. */
typedef struct {
    GArray *seconds; /* of its checked launches; null if the row is no longer ok */
    bool disturbed;  /* by a profiler, so that they are good for a first guess only */
} Visit;

typedef struct Runner Runner;
struct Runner {
    void (*build)(Runner *runner, const GPtrArray *candidates);

    /* A row that names the candidate, with no status yet. */
    Row *(*new_row)(Runner *runner, const Candidate *candidate, double size);

    /* Makes the visits that follow share a process that has run none of these rows. A survey's is
     * also observed and profiled.
     */
    void (*begin_round)(Runner *runner, bool survey);

    /* Checks and samples for about `budget` seconds. Gives a row that has no status one, with all
     * that was seen; any later visit changes the status only to fail it. */
    Visit (*visit)(Runner *runner, const Candidate *candidate, Row *row, double budget);

    /* Grows with a size as its time should. */
    double (*work)(Runner *runner, double size);

    double timeout_s; /* for one visit */
    double capacity;  /* threads that the device holds; 0 if that is not known */

    /* These may be null. Whether a search's candidate suits its loops; the runner completes it. */
    bool (*admit)(Runner *runner, Candidate *candidate);

    /* Tells of the entries that are about to be visited, in their order. */
    void (*foresee)(Runner *runner, const GPtrArray *entries);
};

#endif
