/* What map clauses copy, array by array. Sentinels show what each side saw. */
#include "lab.h"

#ifndef MAPS
#define MAPS map(to : a, b) map(from : c)
#endif
enum { N = 1000, SENTINEL = -7 };

static int a[N], b[N], c[N];

static void add_and_scribble(void) {
    for (int i = 0; i < N; i++)
        a[i] = 2, b[i] = 3, c[i] = SENTINEL;
    OMP(target teams distribute parallel for MAPS)
    for (int i = 0; i < N; i++) {
        c[i] = a[i] + b[i];
        a[i] = b[i] = SENTINEL;
    }
}

static void watch(const int *array, const char *to, const char *from) {
    struct ob_trace trace = {0};
    ob_trace_into(&trace, array);
    add_and_scribble();
    ob_trace_into(NULL, NULL);
    traced(to, trace.to_device);
    traced(from, trace.from_device);
}

EXPERIMENT {
    watch(a, "a_in", "a_out");
    watch(b, "b_in", "b_out");
    watch(c, "c_in", "c_out");
    int sums = 0, scribbled = 0;
    for (int i = 0; i < N; i++) {
        sums += c[i] == 5;
        scribbled += a[i] == SENTINEL && b[i] == SENTINEL;
    }
    ob_fact("sums", "%d", sums);
    ob_fact("scribbled", "%d", scribbled);
}
