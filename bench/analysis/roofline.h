/* A row's rates, and which of the device's limits binds them. */
#ifndef ROOFLINE_H
#define ROOFLINE_H

#include "results/row.h"
#include "results/setup.h"

/* Whether the row is nearer to the limit of bandwidth than to that of arithmetic. Without limits,
 * whether it moves more bytes than it makes operations. */
bool roofline_by_bytes(const Row *row);

/* The percentage of the binding limit, however large; NaN without limits. */
double roofline_share(const Row *row);

/* Whether the share is more than the device can do, allowing for how its limits are measured. */
bool roofline_exceeded(const Row *row);

/* Sets the rates and the share of the limit, from the row's time, job and limits. */
void roofline_rate(Row *row, const Setup *setup);

/* Gives the row the limits for its arithmetic. */
void roofline_set_limits(Row *row, const Setup *setup);

/* Returns the time of the row's work at its limits; NaN if the work is not known. */
double roofline_get_limit_seconds(const Row *row);

#endif
