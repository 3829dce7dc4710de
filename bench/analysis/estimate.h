/* Times and their ratios, with 95% intervals from the variation between rounds.
 *
 * Each round is a process of its own and gives one median. Noise multiplies a time, so the
 * arithmetic is on logarithms. */
#ifndef ESTIMATE_H
#define ESTIMATE_H

#include "results/row.h"

/* `lo` and `hi` are NaN where nothing was measured that could give them. */
typedef struct {
    double value, lo, hi;
} Interval;

/* Sorts the array of double; NaN if it is empty. */
double estimate_median(GArray *values);

/* Adds a round of samples to a row, which takes them over, and renews its time and interval. */
void estimate_add_round(Row *row, GArray *seconds);

/* Adds a round that consists of one sample. */
void estimate_add_sample(Row *row, double seconds);

/* Whether the row's interval holds what differs between processes. */
bool estimate_has_spread(const Row *row);

/* The standard deviation of the logarithm of one round's time; NaN without a spread. */
double estimate_deviation(const Row *row);

/* One row's time over another's. `drift` is a fraction by which the user says that the two may
 * differ beyond their own intervals, or NaN. Without it, both rows need a spread. */
Interval estimate_ratio(const Row *row, const Row *base, double drift);

/* The same ratio, where `peers` are rows that were measured in the same rounds, and vary alike.
 * Their spreads are pooled, which gives a useful interval from two rounds. */
Interval estimate_ratio_among(const Row *row, const Row *base, const GPtrArray *peers);

/* Whether whatever intervals the rows have leave their order open. */
bool estimate_tied(const Row *a, const Row *b);

#endif
