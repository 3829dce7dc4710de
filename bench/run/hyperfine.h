/* The time of a whole process. */
#ifndef HYPERFINE_H
#define HYPERFINE_H

#include "base/text.h"

#define HYPERFINE_CURE "hyperfine 1.13 or later is missing: run 'make setup', or install hyperfine"

/* Null when there is no usable hyperfine. */
const char *hyperfine_version(void);

/* The median of `runs` runs of a program; NaN if one fails, or they pass `seconds` in all. */
double hyperfine_time(const char *const *argv, int runs, double seconds);

#endif
