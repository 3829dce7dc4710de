/* A region for each reason to leave one alone, and five that are awkward to replay. The comment
 * above each says what tune must make of it. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 40000 };
#define OFFLOADED _Pragma("omp target teams distribute parallel for schedule(dynamic, 1)")

#pragma omp declare target
int counts[N];
static void count_in(int i) {
    counts[i] += i;
}
#pragma omp end declare target

static int a[N], b[N], c[N];

static void left_alone(int n) {
    int last = 0;
    /* says: every thread shares last */
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
        c[i] = last += a[i];
    /* says: one iteration writes c[i] */
#pragma omp target teams distribute parallel for
    for (int i = 1; i < n; i++)
        c[i] = c[i - 1] + 1;
    /* says: omp_get_thread_num */
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
        c[i] = omp_get_thread_num();
    /* says: carries a dependence on c[i] */
#pragma omp target
    for (int i = 1; i < n; i++)
        c[i] += c[i - 1];
    /* says: disagrees with itself */
#pragma omp target teams distribute parallel for schedule(dynamic, 1)
    for (int i = 0; i < n; i++)
        c[i] = (int)random();
    /* says: its `if` clause was false */
#pragma omp target teams distribute parallel for if (target : n < 0)
    for (int i = 0; i < n; i++)
        c[i] = 0;
}

/* Nothing shows that the positions differ. */
static void shift(int *to, const int *from, int n) {
    /* question */
#pragma omp target
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 50; k++)
            to[i ^ 1] = (to[i ^ 1] * 5 + from[i]) % 1001;
}

static void tuned(int n) {
    /* patched: a macro makes its directive */
    OFFLOADED
    for (int i = 0; i < n; i++)
        c[i] = 1;
    /* patched: a global */
#pragma omp target teams distribute parallel for schedule(dynamic, 1)
    for (int i = 0; i < n; i++)
        count_in(i);
    for (int step = 0; step < 40; step++) {
        /* patched: nowait */
#pragma omp target teams distribute parallel for schedule(dynamic, 1) nowait
        for (int i = 0; i < n; i++)
            b[i] += a[i];
#pragma omp taskwait
    }
    for (int step = 0; step < 3; step++) {
        /* patched: its first call changes nothing */
#pragma omp target teams distribute parallel for schedule(dynamic, 1)
        for (int i = 0; i < n; i++)
            c[i] += step;
    }
    /* patched: no change */
#pragma omp target teams distribute parallel for schedule(dynamic, 1)
    for (int i = 0; i < n; i++)
        a[i] = i % 7;
}

int main(void) {
    for (int i = 0; i < N; i++)
        a[i] = i % 7;
#pragma omp target data map(tofrom : a, b, c)
    {
        left_alone(N);
        shift(b, a, N);
        tuned(N);
    }
#pragma omp target update from(counts)
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += a[i] + b[i] + c[i] + counts[i];
    printf("%ld\n", sum);
}
