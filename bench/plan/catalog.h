/* The kernels that can be named, and the variants that their tables give them. */
#ifndef CATALOG_H
#define CATALOG_H

#include "plan/table.h"
#include "run/kernel.h"
#include "run/runner.h"

/* A kernel in one form, with what is to be measured of it. */
typedef struct {
    Kernel kernel;
    const char *prefix; /* of its variants' names, where the kernel has several forms */
    const GPtrArray *table;
    GArray *sizes;         /* of double */
    GPtrArray *candidates; /* null until they are chosen */
} Workload;

/* A variant of a workload's table. */
typedef struct {
    Candidate candidate;
    bool by_default;
    bool suits; /* the kernel's loops; otherwise the candidate is to be skipped */
} Offer;

/* The kernels that a list names, or the default ones: built, described and with their default
 * sizes. `beside` are other units to build at the same time. */
GPtrArray *catalog_open(const Testbed *testbed, const char *list, const GPtrArray *beside);

Nest workload_nest(const Workload *workload);

/* Every variant in the workload's table, the baseline first. */
GPtrArray *catalog_offers(const Toolchain *toolchain, const Workload *workload);

/* The candidate for a directive as a user writes it. */
Candidate *catalog_custom(const Workload *workload, const char *directive);

/* The shipped kernel that has a variant of this name; null if none has. */
const char *catalog_owner(const char *variant);

/* Gives rows that lack a tier the tier and the form that the tables have for them. */
void catalog_annotate(const GPtrArray *rows);

#endif
