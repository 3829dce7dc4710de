/* Plans where a program's arrays stay on the device, and measures the plan. */
#ifndef DATA_PLACEMENT_H
#define DATA_PLACEMENT_H

#include "run/program.h"
#include "source/transform/hoist_data.h"

typedef struct {
    DataPlan plan;
    GHashTable *edits; /* for each file's name, an array of Edit */

    /* Set by measure_placement. */
    RoundTotals totals;    /* of the program with `edits` alone */
    const char *rejection; /* why `edits` do not go into a patch; or null */
} ProgramPlacement;

/* Considers the constructs whose transfers take 0.5% of the regions' time. */
ProgramPlacement *plan_placement(const Program *program, int granted_assumptions);

/* Builds and profiles the program with the placement. */
void measure_placement(const Program *program, ProgramPlacement *placement);

bool is_placement_accepted(const ProgramPlacement *placement);

Preconditions collect_placement_preconditions(const ProgramPlacement *placement);

/* Returns whether the placement inserts a line within `span`. */
bool splits_span(const ProgramPlacement *placement, const SourceFile *file, Span span);

/* Returns whether the placement keeps an array of the construct named FILE:LINE on the device. */
bool covers_construct(const Program *program, const ProgramPlacement *placement, const char *name);

#endif
