/* The sums over all constructs of a program, for each round: a run's totals.csv. */
#ifndef TOTALS_H
#define TOTALS_H

#include "base/fields.h"

/* A value that was not stored for this round is NaN. */
typedef struct {
    double program_s, kernel_s, transfer_s;
    double bytes_to_device, bytes_from_device;
    double finished; /* 0 if the program was stopped at the timeout, and otherwise 1 */
} RoundTotals;

extern const Field totals_fields[];

#endif
