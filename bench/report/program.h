/* The answers of bench and tune for a program, as plain text. */
#ifndef REPORT_PROGRAM_H
#define REPORT_PROGRAM_H

#include "plan/region_search.h"
#include "run/data_placement.h"
#include "run/program.h"

void program_print_profile(const Program *program, const ProgramPlacement *placement);

/* `base` is the original's row among the candidates'; null if the region was skipped. */
void program_print_advice(const Testbed *testbed, const Construct *construct, const Row *base,
                          const Advice *advice);

/* `pick` is empty if the regions stay apart. Their best rewrites take `separate_s` in all. */
void program_print_fusion(const Construct *construct, const Pick *pick, double separate_s);

#endif
