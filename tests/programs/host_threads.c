/* Runs each construct as the first of a new host thread, which has no CUDA context. libomptarget
 * serves a small mapping from its memory pool, without a call to the driver. */
#include <pthread.h>
#include <stddef.h>

enum { N = 16, REPEAT_COUNT = 3 };
static int values[N];

static void *allocate_values(void *unused) {
#pragma omp target enter data map(alloc : values)
    return unused;
}

static void *fill_values(void *unused) {
#pragma omp target
    for (int i = 0; i < N; i++)
        values[i] = i;
    return unused;
}

static void *fetch_values(void *unused) {
#pragma omp target exit data map(from : values)
    return unused;
}

static void *increment_values(void *unused) {
#pragma omp target map(tofrom : values)
    for (int i = 0; i < N; i++)
        values[i]++;
    return unused;
}

static void run_in_new_thread(void *(*function)(void *)) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, function, NULL) == 0)
        pthread_join(thread, NULL);
}

int main(void) {
    for (int repeat = 0; repeat < REPEAT_COUNT; repeat++) {
        run_in_new_thread(allocate_values);
        run_in_new_thread(fill_values);
        run_in_new_thread(fetch_values);
        run_in_new_thread(increment_values);
    }
    return values[N - 1] != N;
}
