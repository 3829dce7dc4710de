/* A run that is measured in parts. Its folder holds submit.txt, and for each part a folder
 * parts/K that is a run of its own, with a plan.csv of the rows that it owes. */
#ifndef SHARDS_H
#define SHARDS_H

#include "results/row.h"

const char *shard_folder(const char *run, int part);

/* Writes the plan of a part of the workloads. */
void shard_plan(const char *run, const GPtrArray *workloads, int part, int parts);

bool shard_finished(const char *run, int part);

/* The rows that a part owes. Each that it has not measured is `skipped`, with a note. */
GPtrArray *shard_rows(const char *run, int part);

#endif
