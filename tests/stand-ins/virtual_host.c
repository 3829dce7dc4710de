/* A preloaded library that makes offbench's measurements independent of the host's load and cache.
 *
 * It replaces CLOCK_MONOTONIC in three kinds of process:
 * - In an OpenMP process, it is the process's CPU time, and usleep advances it without waiting.
 *   With OMP_WAIT_POLICY=passive, a launch then takes as long as its threads work in total.
 * - In hyperfine, each reading adds 1.25 s, so all commands take the same time.
 * - In offbench, it runs SLOWDOWN times slower, which extends each timeout and search limit.
 *
 * It also reports a last-level cache of 1 MiB, which is cheap to evict before each launch, and
 * gives each test its own device lock, so that tests can run concurrently. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

enum { NANOSECONDS_PER_SECOND = 1000000000, HYPERFINE_STEP_NS = 1250000000, SLOWDOWN = 10 };

extern double omp_get_wtime(void) __attribute__((weak));

static atomic_llong skipped_ns;

static long long read_clock_ns(clockid_t clock_id) {
    struct timespec reading;
    syscall(SYS_clock_gettime, clock_id, &reading);
    return (long long)reading.tv_sec * NANOSECONDS_PER_SECOND + reading.tv_nsec;
}

static long long get_virtual_time_ns(void) {
    if (omp_get_wtime)
        return read_clock_ns(CLOCK_PROCESS_CPUTIME_ID) + skipped_ns;
    if (!strcmp(program_invocation_short_name, "hyperfine"))
        return skipped_ns += HYPERFINE_STEP_NS;
    return read_clock_ns(CLOCK_MONOTONIC) /
           (!strcmp(program_invocation_short_name, "offbench") ? SLOWDOWN : 1);
}

int clock_gettime(clockid_t clock_id, struct timespec *result) {
    if (clock_id != CLOCK_MONOTONIC)
        return (int)syscall(SYS_clock_gettime, clock_id, result);
    long long time_ns = get_virtual_time_ns();
    *result = (struct timespec){time_ns / NANOSECONDS_PER_SECOND, time_ns % NANOSECONDS_PER_SECOND};
    return 0;
}

int usleep(useconds_t microseconds) {
    int (*real_usleep)(useconds_t) = dlsym(RTLD_NEXT, "usleep");
    if (!omp_get_wtime)
        return real_usleep(microseconds);
    skipped_ns += 1000LL * microseconds;
    return 0;
}

FILE *fopen(const char *path, const char *mode) {
    static char cache_size[] = "1024K\n";
    if (!strcmp(path, "/sys/devices/system/cpu/cpu0/cache/index3/size"))
        return fmemopen(cache_size, strlen(cache_size), mode);
    FILE *(*real_fopen)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen");
    return real_fopen(path, mode);
}

/* offbench locks a device by binding a socket to an abstract name, which this makes unique to the
 * test. */
int bind(int descriptor, __CONST_SOCKADDR_ARG address, socklen_t length) {
    const char *test_directory = getenv("BATS_TEST_TMPDIR");
    if (!test_directory || strcmp(program_invocation_short_name, "offbench") != 0)
        return (int)syscall(SYS_bind, descriptor, address.__sockaddr__, length);
    struct sockaddr_un lock = *address.__sockaddr_un__;
    unsigned long long hash = 0;
    for (const char *byte = test_directory; *byte; byte++)
        hash = 131 * hash + (unsigned char)*byte;
    memcpy(lock.sun_path + sizeof lock.sun_path - sizeof hash, &hash, sizeof hash);
    return (int)syscall(SYS_bind, descriptor, &lock, sizeof lock);
}
