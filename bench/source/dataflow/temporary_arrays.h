/* Finds the arrays whose values never leave one iteration of a fused target. */
#ifndef TEMPORARY_ARRAYS_H
#define TEMPORARY_ARRAYS_H

#include "source/ir/target.h"

/* Returns the lvalue of the first store to each such array. It is the only element that an
 * iteration accesses, and its assignment is a statement of the nest's body. */
GPtrArray *list_temporary_elements(const Target *target);

#endif
