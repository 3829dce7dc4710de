/* Regions in the form that bench/runtime/probe/replay.h describes. The printed results show whether
 * each region has taken effect exactly once. */
#include <omp.h>
#include <stdio.h>
#include <unistd.h>

int ob_turn(int region, const char *location);
int ob_copy(void);

enum { N = 1000 };
static int a[N], b[N], slow_copy_runs;

typedef struct {
    float position, velocity;
} Particle;
#pragma omp declare mapper(Particle particle) map(particle.position, particle.velocity)

static void add_indices(int begin, int end) {
#pragma omp target
    for (int i = begin; i < end; i++)
        a[i] += i;
}

static void add_indices_through_scratch(void) {
    int scratch[N];
#pragma omp target data map(alloc : scratch) map(always, tofrom : a)
    {
#pragma omp target
        for (int i = 0; i < N; i++)
            scratch[i] = a[i] + i;
#pragma omp target
        for (int i = 0; i < N; i++)
            a[i] = scratch[i];
    }
}

static void run_copies(void) {
    while (ob_turn(0, NULL))
        if (ob_copy() == 1) {
            add_indices_through_scratch();
        } else if (ob_copy() == 2 && b[0]) {
            add_indices(0, N);
        } else if (ob_copy() == 3) {
            add_indices(0, N - 1);
        } else if (ob_copy() == 4) {
            add_indices(0, N), add_indices(0, N);
        } else if (ob_copy() == 5) {
            add_indices(0, N / 2), usleep(20000), add_indices(N / 2, N);
            slow_copy_runs++;
        } else {
#pragma omp target
            for (int i = 0; i < N; i++)
                a[i] += i;
        }
}

static void run_two_kernels(void) {
    while (ob_turn(1, NULL))
        if (ob_copy() == 1) {
#pragma omp target
            for (int i = 0; i < N; i++)
                b[i] += ++a[i];
        } else {
#pragma omp target
            for (int i = 0; i < N; i++)
                a[i]++;
#pragma omp target
            for (int i = 0; i < N; i++)
                b[i] += a[i];
        }
}

static float run_mapper(void) {
    static Particle storage[N];
    Particle *particles = storage;
    particles[7].velocity = 3;
#pragma omp target data map(tofrom : particles[0 : N])
    while (ob_turn(2, NULL))
#pragma omp target map(tofrom : particles[0 : N])
        for (int i = 0; i < N; i++)
            particles[i].position += particles[i].velocity;
    return particles[7].position;
}

static int run_device_pointer(void) {
    int device = omp_get_default_device(), result = 0;
    int *values = omp_target_alloc(sizeof b, device);
    omp_target_memcpy(values, b, sizeof b, 0, 0, device, omp_get_initial_device());
    while (ob_turn(3, NULL))
#pragma omp target is_device_ptr(values)
        for (int i = 0; i < N; i++)
            values[i] += 2;
    omp_target_memcpy(&result, values, sizeof result, 0, 0, omp_get_initial_device(), device);
    omp_target_free(values, device);
    return result;
}

int main(void) {
    run_copies();
    run_two_kernels();
    float position = run_mapper();
    int first_value = run_device_pointer();
    printf("results %d %d %g %d\n", a[N - 1], b[N - 1], position, first_value);
    printf("slow-copy-runs %d\n", slow_copy_runs);
}
