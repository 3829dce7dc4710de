/* C = A B for row-major n x n matrices. Each matrix counts once as bytes moved. */
#ifndef MATMUL_H
#define MATMUL_H

#include "../offbench.h"

#ifndef REAL
#define REAL float
#endif
typedef REAL real;

#define MATRICES IN(real, a, n * n) IN(real, b, n * n) OUT(real, c, n * n)
#define FLOPS (2.0 * n * n * n)

/* The rounding errors of n additions grow as the root of n. */
#define TOLERANCE ((sizeof(real) == 4 ? FLT_EPSILON : DBL_EPSILON) * (8 + 2 * sqrt(n)))

#endif
