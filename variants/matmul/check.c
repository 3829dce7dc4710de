/* Inputs for matmul, and its check in O(n^2).
 *
 * For a random x, row r of C x - A (B x) is at least as large as the error of any one element of
 * that row. Rows where it is large, and always the worst few, are recomputed in higher precision
 * and judged element by element, relative to the sum of the products' magnitudes. */
#include "matmul.h"

#define PATTERNS "random signed scaled wide zeros subnormal special"
enum { RANDOM, SIGNED, SCALED, WIDE, ZEROS, SUBNORMAL, SPECIAL };

/* A power of two from 2^-range to 2^range. */
static double random_scale(int stream, size_t index, int range) {
    return ldexp(1, (int)((2 * ob_random(stream, index) - 1) * range));
}

INPUT {
    size_t line = array == 0 ? index / n : index % n; /* a row of A, or a column of B */
    double value = 0.5 + random, dice = pattern == RANDOM ? 0 : ob_random(8 + array, index);
    switch (pattern) {
    case SIGNED:
        return 2 * random - 1;
    case SCALED:
        return value * random_scale(10 + array, line, 55);
    case WIDE:
        return value * random_scale(10 + array, index, 40);
    case ZEROS:
        return line % 5 == 1 || dice < 0.9 ? 0 : value;
    case SUBNORMAL:
        return array == 0 ? (line % 2 || dice < 0.5 ? 0x1p-140 : 1) * value : 0x1p30 * value;
    case SPECIAL:
        return dice * (double)n > 0.1 ? value : random < 0.4 ? INFINITY : random < 0.7 ? NAN : 0;
    default:
        return value;
    }
}

typedef __typeof__(_Generic((real)0, float: 0.0, double: 0.0L)) precise;

enum { ALWAYS_RECOMPUTED = 16 };
static const double suspect = 0.002; /* of the row's smallest element, for float */

static void judge_row(struct ob_verdict *verdict, size_t n, const real *a, const real *b,
                      const real *c, size_t row) {
    precise *sum = calloc(n, sizeof *sum);
    double *got = calloc(3 * n, sizeof *got), *expected = got + n, *scale = expected + n;
    for (size_t k = 0; k < n; k++) {
        precise left = a[row * n + k];
        for (size_t col = 0; col < n; col++) {
            sum[col] += left * b[k * n + col];
            scale[col] += fabs((double)left * b[k * n + col]);
        }
    }
    for (size_t col = 0; col < n; col++) {
        got[col] = c[row * n + col];
        expected[col] = (double)sum[col];
        scale[col] += (double)n * (sizeof(real) == 4 ? FLT_MIN : DBL_MIN); /* for underflow */
    }
    ob_judge(verdict, "c", row * n, n, got, expected, scale);
    free(got);
    free(sum);
}

static double dot(size_t n, const real *row, const double *x) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < n; i++)
        sum += row[i] * x[i];
    return sum;
}

static double smallest_magnitude(size_t n, const real *row) {
    double least = INFINITY;
#pragma omp simd reduction(min : least)
    for (size_t i = 0; i < n; i++)
        least = fabs(row[i]) < least ? fabs(row[i]) : least;
    return least;
}

static int descending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x < y) - (x > y);
}

CHECK {
    struct doubt {
        double residual;
        size_t row;
    } *doubts = malloc(n * sizeof *doubts);
    double *x = malloc(2 * n * sizeof *x), *bx = x + n;
    for (size_t i = 0; i < n; i++)
        x[i] = copysign(1 + ob_random(6, i), ob_random(7, i) - 0.5);
#pragma omp parallel for
    for (size_t k = 0; k < n; k++)
        bx[k] = dot(n, b + k * n, x);
#pragma omp parallel for
    for (size_t row = 0; row < n; row++) {
        double residual = fabs(dot(n, c + row * n, x) - dot(n, a + row * n, bx)) /
                          smallest_magnitude(n, c + row * n);
        doubts[row] = (struct doubt){isnan(residual) ? INFINITY : residual, row};
    }
    qsort(doubts, n, sizeof *doubts, descending);

    double limit = sizeof(real) == 4 ? suspect : suspect * DBL_EPSILON / FLT_EPSILON * 100;
    size_t judged = 0;
    while (judged < n && !verdict->wrong && (!judged || doubts[judged].residual > limit)) {
        size_t end = judged + ALWAYS_RECOMPUTED < n ? judged + ALWAYS_RECOMPUTED : n;
#pragma omp parallel for
        for (size_t i = judged; i < end; i++)
            judge_row(verdict, n, a, b, c, doubts[i].row);
        judged = end;
    }
    verdict->partial = verdict->wrong && judged < n;
    free(x);
    free(doubts);
}
