/* y = A x for an n x n matrix of floats in either layout. Each array counts once as bytes moved. */
#ifndef GEMV_H
#define GEMV_H

#include "../offbench.h"

#define ARRAYS IN(float, a, n * n) IN(float, x, n) OUT(float, y, n)
#define FLOPS (2.0 * n * n)

/* The rounding errors of n additions grow as the root of n. */
#define TOLERANCE (FLT_EPSILON * (8 + 2 * sqrt(n)))

#ifdef COLUMN_MAJOR
#define A(row, col) a[(col) * n + (row)]
#else
#define A(row, col) a[(row) * n + (col)]
#endif

#endif
