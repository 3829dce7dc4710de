/* Selects the regions of a program that are worth tuning, and searches them. */
#ifndef PROGRAM_SEARCH_H
#define PROGRAM_SEARCH_H

#include "cli/run.h"
#include "plan/region_search.h"
#include "run/data_placement.h"
#include "run/program.h"

typedef struct {
    const Construct *construct;
    Row *base; /* the original, as it is replayed */
    RegionSearch search;
    double total_s; /* of all regions, at the latest ranking */
} TunedRegion;

typedef struct {
    Run *run;
    const Program *program;
    GPtrArray *regions;        /* of TunedRegion */
    GPtrArray *fusions;        /* of TunedRegion, each for a fused target */
    GPtrArray *selected_names; /* from REGION; empty without it */
    double start_time;
    const ProgramPlacement *placement;
} ProgramSearch;

/* Tunes the costly regions, and writes the unverified patches after each round. Sets `fixed` in
 * each construct that it omits. */
const ProgramSearch *search_program(Run *run, Program *program, const ProgramPlacement *placement);

/* Returns null if `construct` was not selected. */
const TunedRegion *find_tuned_region(const ProgramSearch *search, const Construct *construct);

/* Returns empty advice if `region` is null. */
Advice advise_on_region(const TunedRegion *region);

/* Returns the time of one call of each member of a fused target, with its own best rewrite. */
double sum_member_times(const ProgramSearch *search, const Target *fused);

/* Returns an empty pick unless the fused kernel is to replace its members. */
Pick choose_fusion(const ProgramSearch *search, const TunedRegion *fusion);

/* Returns the time that all calls of the patched program's regions would take at the device's
 * limits; or NaN if the work of some region is not known. */
double sum_limit_times(const ProgramSearch *search);

#endif
