/* Decides with isl whether a system of constraints has an integer solution. */
#ifndef INTEGER_SET_H
#define INTEGER_SET_H

#include "source/ir/polynomial.h"

/* Each polynomial of `equalities` is 0, and each of `inequalities` is at least 0. A product of
 * atoms counts as an independent unknown, which can only add solutions. Returns false if there is a
 * solution, or if isl reaches its operation limit. */
bool is_infeasible(const GPtrArray *equalities, const GPtrArray *inequalities);

#endif
