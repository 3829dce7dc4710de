/* The adjacency transform's first two phases, count and prefix sum, joined in five ways. One row is
 * slow to count, so a second phase that does not wait sums a count that is not there yet. */
#include "lab.h"

enum { N = 128 };

static int count[N], offset[N];

/* Row r of the matrix holds r + 1 ones. */
#define COUNT \
    for (int row = 0; row < N; row++) \
        count[row] = churn((float)row, row == 0 ? 5 * DAWDLE : 1) > 0 ? row + 1 : 0;
#define SUM \
    for (int row = 0; row < N; row++) { \
        int sum = 0; \
        for (int above = 0; above < row; above++) \
            sum += ((volatile int *)count)[above]; \
        offset[row] = sum; \
    }

static void one_region_no_barrier(void) {
    OMP(target parallel num_threads(N))
    {
        OMP(for nowait)
        COUNT
        OMP(for)
        SUM
    }
}

static void one_region(void) {
    OMP(target parallel num_threads(N))
    {
        OMP(for)
        COUNT
        OMP(for)
        SUM
    }
}

/* These have one thread each: on the CPU device, two nowait regions that both start threads can
 * fail an assertion in libomp. */
static void in_turn(void) {
    OMP(target)
    COUNT
    OMP(target)
    SUM
}

static void with_nowait(void) {
    OMP(target nowait)
    COUNT
    OMP(target nowait)
    SUM OMP(taskwait)
}

static void with_depend(void) {
    OMP(target nowait depend(out : count))
    COUNT
    OMP(target nowait depend(in : count))
    SUM OMP(taskwait)
}

/* The most wrong offsets in a few attempts: a race need not show at once. */
static void try(const char *name, void (*phases)(void)) {
    int wrong = 0;
    for (int attempt = 0; attempt < 3 && !wrong; attempt++) {
        memset(count, 0, sizeof count);
        OMP(target data map(to : count) map(from : offset))
        phases();
        for (int row = 0; row < N; row++)
            wrong += offset[row] != row * (row + 1) / 2;
    }
    ob_fact(name, "%d", wrong);
}

EXPERIMENT {
    try("no_barrier", one_region_no_barrier);
    try("barrier", one_region);
    try("in_turn", in_turn);
    try("depend", with_depend);
    try("nowait", with_nowait);
}
