/* What tune hands back for a kernel file: for each of its regions, one candidate's code. */
#ifndef BLEND_H
#define BLEND_H

#include "plan/region_search.h"
#include "run/kernel.h"

typedef struct {
    const Target *target;
    const Rewrite *rewrite; /* null if it stays as it is */
    const Region *timed;    /* in the candidate that it comes from */
} Part;

/* Every region as one candidate has it. */
GPtrArray *blend_of(const Testbed *testbed, const Kernel *kernel, const Pick *pick);

/* Each region as the attempt has it in which that region was fastest. */
GPtrArray *blend_best(const Testbed *testbed, const Kernel *kernel, const GPtrArray *tunings);

/* A candidate with the parts' code, and the macros and flags of `like`. */
Candidate *blend_candidate(const Kernel *kernel, const GPtrArray *parts, const Candidate *like,
                           const char *name);

/* The kernel file with the parts' code, and with the candidate's macros at its top. */
const char *blend_file(const Kernel *kernel, const GPtrArray *parts, const Candidate *candidate);

#endif
