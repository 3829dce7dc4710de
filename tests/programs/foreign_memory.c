/* Each region writes memory that OpenMP did not allocate. The CPU device accepts malloc's, as a GPU
 * accepts cudaMalloc's. */
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 21 };

typedef struct {
    int *values;
} View;

int main(void) {
    int *values = calloc(N, sizeof *values);
    View view = {values};
#pragma omp target teams distribute parallel for is_device_ptr(values)
    for (int i = 0; i < N; i++)
        values[i] += i / 3;
#pragma omp target teams distribute parallel for firstprivate(view)
    for (int i = 0; i < N; i++)
        view.values[i] += i / 5;
#pragma omp target teams distribute parallel for map(to : view)
    for (int i = 0; i < N; i++)
        view.values[i] += i / 7;
    printf("%d\n", values[N - 1]);
    free(values);
}
