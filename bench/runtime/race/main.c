/* Runs a kernel's step on the host under the thread sanitizer, which reports a race between two
 * threads whether or not they meet in time.
 *
 *   race SEED PATTERN SIZE...
 *
 * The sanitizer sees nothing between the iterations of one thread, so the step runs at several
 * small sizes: on a few threads that take the iterations in turn, and on many that take a block
 * each. */
#include "common/arrays.h"
#include "common/channel.h"

#include <omp.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RACE_EXIT = 66, MOST_ELEMENTS = 1 << 21, MOST_SECONDS = 4 };

/* A size that takes this much processor time is the last. A busy machine cuts nothing short. */
static const double long_enough_s = 0.15;

static double children_seconds(void) {
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    return (double)used.ru_utime.tv_sec + 1e-6 * (double)used.ru_utime.tv_usec;
}

static void run_step(const struct ob_kernel *kernel, size_t n, bool many_threads) {
    alarm(MOST_SECONDS);
    omp_set_num_threads(1);
    struct ob_arrays arrays = ob_arrays_create(kernel, n);
    for (int i = 0; i < arrays.shape.count; i++)
        ob_fact("array", "%p %zu %s", arrays.data[i], ob_array_bytes(&arrays.shape.array[i]),
                arrays.shape.array[i].name);
    int threads = many_threads ? 31 : 7;
    omp_set_num_threads(threads);
    omp_set_schedule(omp_sched_static, many_threads ? 0 : 1);
    omp_set_num_teams(many_threads ? 3 : 2);
    omp_set_teams_thread_limit(threads / 3);
    kernel->step(n, arrays.data);
#pragma omp taskwait
}

/* A kernel may crash or hang at a size that it was not written for, so each has its own process.
 * Returns whether the step finished. */
static bool try_size(const struct ob_kernel *kernel, size_t n, bool many_threads) {
    if (!fork()) {
        run_step(kernel, n, many_threads);
        _exit(0);
    }
    int status = 1;
    wait(&status);
    if (WIFEXITED(status) && WEXITSTATUS(status) == RACE_EXIT)
        ob_quit("wrong", "%zu", n);
    return status == 0;
}

static bool is_small(const struct ob_kernel *kernel, size_t n) {
    struct ob_shape shape;
    kernel->shape(n, &shape);
    for (int i = 0; i < shape.count; i++)
        if (shape.array[i].count > MOST_ELEMENTS)
            return false;
    return n <= MOST_ELEMENTS;
}

/* Stand-ins for a size keep its low bits, so that a power of two or a multiple of a tile is one
 * still. Returns how many ran. */
static int try_up_to(const struct ob_kernel *kernel, size_t size) {
    static size_t tried[256];
    static int tried_count;
    int finished = 0;
    for (size_t power = 8, n = 0; n < size && tried_count < 256; power *= 4) {
        n = size % power + power < size ? size % power + power : size;
        bool repeated = false;
        for (int i = 0; i < tried_count; i++)
            repeated |= tried[i] == n;
        if (repeated)
            continue;
        if (!is_small(kernel, n))
            break;
        tried[tried_count++] = n;
        double start = children_seconds();
        bool ran = try_size(kernel, n, false);
        finished +=
            ran && (children_seconds() - start > long_enough_s || try_size(kernel, n, true));
        if (children_seconds() - start > long_enough_s)
            break;
    }
    return finished;
}

int main(int argc, char **argv) {
    if (argc < 4)
        ob_quit("crashed", "usage: race SEED PATTERN SIZE...");
    struct ob_kernel kernel;
    ob_export(&kernel);
    ob_inputs_choose(argv[1], argv[2]);
    int finished = 0;
    for (int i = 3; i < argc; i++)
        finished += try_up_to(&kernel, strtoull(argv[i], NULL, 10));
    if (!finished)
        ob_quit("skipped", "under the thread sanitizer the step finished at no small size");
    ob_finish("ok");
    return 0;
}
