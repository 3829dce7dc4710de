/* Which kernels, variants and sizes the settings ask for. */
#ifndef SELECTION_H
#define SELECTION_H

#include "plan/catalog.h"

/* Workloads with their `sizes` and `candidates` chosen. A name that fits nothing is fatal. For
 * tune, they are those with which its search begins. */
GPtrArray *select_workloads(const Testbed *testbed);

/* The baseline that runs here, whether or not it was asked for; null if there is none. */
const Candidate *select_baseline(const Testbed *testbed, const Workload *workload);

/* All that the workloads' candidates and baselines need built. */
void select_units(const Testbed *testbed, const GPtrArray *workloads, GPtrArray *units);

/* Copies of the workloads that hold only part `part` of the candidates, of `parts` from 1. */
GPtrArray *select_part(const GPtrArray *workloads, int part, int parts);

guint select_count(const GPtrArray *workloads); /* of candidates */

#endif
