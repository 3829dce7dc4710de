/* Heat spreading through a square plate, written as a first port often is: its arrays cross to the
 * device in every step, and only the rows are shared out.
 *
 *     make tune PROGRAM=examples/programs/heat.c ARGS='2048 50'
 */
#include <stdio.h>
#include <stdlib.h>

static void step(int n, const double *restrict old, double *restrict new) {
#pragma omp target teams distribute parallel for map(to : old[0 : n * n]) \
    map(tofrom : new[0 : n * n])
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            new[i * n + j] = 0.25 * (old[(i - 1) * n + j] + old[(i + 1) * n + j] +
                                     old[i * n + j - 1] + old[i * n + j + 1]);
}

static double total(int n, const double *plate) {
    double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : plate[0 : n * n])
    for (int at = 0; at < n * n; at++)
        sum += plate[at];
    return sum;
}

int main(int argc, char **argv) {
    int n = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1024;
    int steps = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 20;
    double *plates = calloc(2 * (size_t)n * n, sizeof *plates), *old = plates, *new = plates + n *n;
    if (!plates)
        return 1;
    for (int at = 0; at < n * n; at++)
        old[at] = at % 7;
    for (int i = 0; i < steps; i++) {
        step(n, old, new);
        double *newest = new;
        new = old;
        old = newest;
    }
    printf("heat after %d steps: %.6f\n", steps, total(n, old));
    free(plates);
}
