/* Divides a program's candidates among builds that are compiled at once. */
#ifndef CANDIDATE_BUILDS_H
#define CANDIDATE_BUILDS_H

#include "run/program.h"
#include "source/codegen/rewrite.h"

/* One copy of a region. */
typedef struct {
    const Construct *construct;
    const Rewrite *rewrite; /* null for the original */
} RegionCopy;

typedef struct {
    const char *copy;     /* of the project */
    GHashTable *rewrites; /* for each instrumented Construct, its copies 1, 2 and so on */
} CandidateBuild;

typedef struct {
    const Program *program;
    const GPtrArray *constructs; /* a region's number is its index here */
    GPtrArray *builds;           /* of CandidateBuild */
    GHashTable *errors;          /* for each Rewrite that does not compile, the message */
    GHashTable *references;  /* for a Construct, a Rewrite that each of its builds is to have too */
    double seconds_per_copy; /* of compilation, in the latest builds */
} CandidateBuilds;

CandidateBuilds create_candidate_builds(const Program *program, const GPtrArray *constructs);

/* Returns the number of builds that compiles `copy_count` copies and runs each build soonest, if a
 * run takes `run_s` besides its candidates. */
guint choose_build_count(const CandidateBuilds *builds, guint copy_count, double run_s);

/* Replaces the builds by `build_count` that hold `copies`, an array of RegionCopy. A copy that does
 * not compile gets an error instead. */
void build_candidates(CandidateBuilds *builds, const GPtrArray *copies, guint build_count);

/* Returns the copy's number in `build`; or -1 if it is not there. */
int find_copy_number(const CandidateBuild *build, RegionCopy copy);

/* Returns the first build that has the copy; or null. */
const CandidateBuild *find_build(const CandidateBuilds *builds, RegionCopy copy);

#endif
