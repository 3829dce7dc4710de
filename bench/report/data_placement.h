/* A program's data placement, as plain text. */
#ifndef REPORT_DATA_PLACEMENT_H
#define REPORT_DATA_PLACEMENT_H

#include "run/data_placement.h"

/* Prints the plan, with the lines that it inserts. */
void print_placement_advice(const Program *program, const ProgramPlacement *placement);

/* Prints the plan and its measured gain. `assuming` is a better placement that needs an assumption
 * which was not granted; or null. */
void print_placement_result(const Program *program, const ProgramPlacement *placement,
                            const ProgramPlacement *assuming);

/* Returns both totals' transfers, as a sentence. */
const char *describe_transfer_change(RoundTotals before, RoundTotals after);

#endif
