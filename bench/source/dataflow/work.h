/* The operations and the memory traffic that no schedule of an affine region can avoid. */
#ifndef WORK_H
#define WORK_H

#include "source/ir/target.h"

typedef struct {
    double operation_count, byte_count; /* both NaN if they cannot be derived */
    bool has_double_operations;
} Work;

/* `values` is an array of NamedValue. An operation counts once for each distinct set of its
 * operands, and an element once for being read and once for being written. Code under a condition
 * does not count. */
Work count_work(const Target *target, const GArray *values);

#endif
