#ifndef COMPARED_H
#define COMPARED_H

#include "analysis/comparison.h"

/* The answer of compare, as plain text. */
void compared_print(const Comparison *comparison, const Side *old, const Side *new);

#endif
