/* Estimates sums over a program's constructs, with intervals from their rounds. */
#ifndef PROGRAM_TOTALS_H
#define PROGRAM_TOTALS_H

#include "analysis/estimate.h"

typedef enum {
    TOTAL_PROGRAM_TIME,
    TOTAL_KERNEL_TIME,
    TOTAL_TRANSFER_TIME,
    TOTAL_BYTES,
    TOTAL_KIND_COUNT
} TotalKind;

extern const char *const total_names[TOTAL_KIND_COUNT];

typedef struct {
    double old_value, new_value;
    Interval ratio; /* of new to old */
} TotalChange;

/* `old_rounds` and `new_rounds` are arrays of RoundTotals. `drift` is as for estimate_ratio, and
 * applies only to times: bytes are counted, so one round of each run gives an exact ratio. */
TotalChange estimate_total_change(TotalKind kind, const GPtrArray *old_rounds,
                                  const GPtrArray *new_rounds, double drift);

/* Returns true if the timeout stopped the program in one of `rounds`. */
bool has_stopped_round(const GPtrArray *rounds);

/* Returns one row for the regions `rows`, with their time and their transfers per call of the most
 * frequent one. If one of them is not ok, returns that row. */
const Row *sum_region_rows(const GPtrArray *rows);

#endif
