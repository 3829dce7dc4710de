/* The searches for one region of a program, or for one kernel file, and what to make of them. */
#ifndef REGION_SEARCH_H
#define REGION_SEARCH_H

#include "plan/tuning.h"
#include "run/testbed.h"

enum { REWRITE_KIND_COUNT = REWRITE_LAUNCH + 1 };

/* A search for each RewriteKind. One that does not apply is null. */
typedef struct {
    Tuning *tunings[REWRITE_KIND_COUNT];
} RegionSearch;

/* A candidate, with the row that its figures come from. Both are null if there is none. */
typedef struct {
    const Candidate *candidate;
    const Row *row;
} Pick;

typedef struct {
    Pick directive; /* the best change of directives alone, if it is faster than the original */
    Pick reshaped;  /* the best change of the loops, if it gains enough over every shorter one */
    Pick chosen;    /* the last of those two that there is */
    Pick too_long;  /* faster than the chosen one, but not by enough for its length */
    Pick
        question; /* faster than all of them, but right only on an assumption that is not granted */
} Advice;

typedef struct {
    Nest nest;
    double size;
    const char *prefix; /* of the candidates' names */
    const char *region; /* of a program; null for a kernel file */
    bool reshapes;
    const Row *original; /* of a program's region, as it is replayed */
} SearchScope;

/* Creates the searches, and appends them to `tunings` for tuning_run. */
RegionSearch create_region_search(const Testbed *testbed, SearchScope scope, GPtrArray *tunings);

/* A search may be unfinished, and a gain within the noise counts for nothing. A long hunk of a
 * program must also save `min_saving_s` in each call. */
Advice choose_rewrites(const RegionSearch *search, const Row *original, double min_saving_s);

/* Returns whether a long hunk that takes `seconds` gains enough over code that takes `shorter_s`.
 */
bool justifies_long_hunk(double seconds, double shorter_s);

/* Returns whether `row` is faster than `base` by enough to change a directive. */
bool is_worth_a_change(const Row *row, const Row *base);

#endif
