/* One run of a program, as the probe's ledgers tell it. */
#ifndef PROFILE_H
#define PROFILE_H

#include "results/totals.h"
#include "run/project.h"
#include "runtime/probe/ledger.h"

/* A target construct, over all of the run's processes. */
typedef struct {
    const char *name; /* FILE:LINE */
    struct ob_site total;
} Site;

typedef struct {
    GPtrArray *sites;  /* the most costly first */
    GPtrArray *wastes; /* of Waste, likewise */
    double wall_s, start_s, empty_s;
    bool finished; /* and was not stopped at the time limit */
} Profile;

/* Runs a copy that has been built. A program that fails is fatal. */
Profile profile_take(const Project *project, const char *copy);

/* Runs another build of the program up to three times, and returns the totals of the run with the
 * median time on the device. `finished` is 0 if it fails or is stopped. */
RoundTotals profile_measure_totals(const Project *project, const char *copy);

double profile_sum_kernel_time(const Profile *profile);

RoundTotals profile_sum_totals(const Profile *profile);

const Site *profile_site(const Profile *profile, const char *name);

#endif
