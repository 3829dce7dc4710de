/* Encloses a triangular nest of two loops in the smallest rectangle.
 *
 *   for (i = 0; i < n; i++)              for (i = 0; i < n - 1; i++)
 *       for (j = i + 1; j < n; j++) =>       for (j = 1; j < n; j++)
 *                                                if (j >= i + 1)
 *
 * Each row and each column of the rectangle has an iteration, so the original also accesses every
 * address that depends on only one of the indices. */
#ifndef TRIANGLE_H
#define TRIANGLE_H

#include "source/ir/target.h"

typedef struct {
    Preconditions preconditions; /* with a refusal, nothing else is set */
    Loop outer, inner;           /* with the rectangle's bounds */
    Triangle triangle;
} TriangleHull;

TriangleHull enclose_triangle(const Target *target, const Loop *outer, const Loop *inner);

#endif
