/* Keeps a row that several shared loops read in the team's shared memory.
 *
 *   shared for (k...) sum += x[k];       shared for (k...) x_row[k] = x[k];
 *   shared for (k...) y[k] = x[k];  =>   shared for (k...) sum += x_row[k];
 *                                        shared for (k...) y[k] = x_row[k];
 *
 * The buffer takes the memory that is left, and a guard tests that the row fits. */
#ifndef CACHE_ROW_H
#define CACHE_ROW_H

#include "source/transform/step.h"

StepValidator validate_cache_row;
StepApplier apply_cache_row;

#endif
