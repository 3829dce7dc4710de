/* Rewrites a region as a search's candidate asks, for kernel files and for programs. */
#ifndef CANDIDATE_REWRITE_H
#define CANDIDATE_REWRITE_H

#include "run/runner.h"
#include "run/testbed.h"

/* Returns the mask of AssumptionKind that the setting ASSUME grants. An unknown value is fatal. */
int get_granted_assumptions(const Settings *settings);

/* Returns null if the candidate does not suit the target, or belongs to another search. */
const Rewrite *rewrite_as_candidate(const Testbed *testbed, const Target *target,
                                    const Candidate *candidate);

/* Returns whether the rewrite needs an assumption that the user has not granted. */
bool is_question(const Testbed *testbed, const Rewrite *rewrite);

/* Returns why no launch can be made of the target's nest; or null. */
const char *explain_unshaped(const Testbed *testbed, const Target *target);

/* Returns the launch with a thread for each iteration, which may have a refusal. */
const Rewrite *rewrite_as_plain_launch(const Testbed *testbed, const Target *target);

#endif
