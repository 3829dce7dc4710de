#include "offload.h"
#include "common/channel.h"
#include "profile.h"
#include <ob/cuda.h>
#include <ob/sample.h>

#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local bool is_exclusive;
static pthread_rwlock_t device_lock = PTHREAD_RWLOCK_INITIALIZER;
static bool opened, nvidia;
static int device_count;
static double startup_s;
static struct ob_launch_shape *_Atomic watched;

static double time_empty_region(void *unused) {
    (void)unused;
    double began = ob_now();
#pragma omp target
    {
    }
    return ob_now() - began;
}

static void start_device(void) {
    double began = ob_now();
    ob_channel_open(getenv("OFFBENCH_CHANNEL"));
    int on_host = 1;
    is_exclusive = true;
#pragma omp target map(from : on_host)
    on_host = omp_is_initial_device();
    ob_device_tidy();
    device_count = omp_get_num_devices();
    nvidia = OB_DEVICE[0] == 's' && !on_host;
    if (nvidia)
        ob_cuda_open(&(struct ob_device){0});
    struct ob_samples empty = {0};
    ob_sample(&empty, time_empty_region, NULL, 1e-3);
    is_exclusive = false;
    ob_ledger_open(getenv("OFFBENCH_LEDGERS"), startup_s + ob_now() - began, ob_median(&empty));
    opened = true;
}

bool ob_probe_open(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!opened && getenv("OFFBENCH_LEDGERS"))
        pthread_once(&once, start_device);
    return opened;
}

bool ob_probe_is_open(void) {
    return opened;
}

void ob_add_startup_time(double seconds) {
    startup_s += seconds;
}

void ob_lock_device(bool exclusive) {
    (exclusive ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(&device_lock);
    is_exclusive = exclusive;
}

void ob_unlock_device(void) {
    is_exclusive = false;
    pthread_rwlock_unlock(&device_lock);
}

bool ob_is_device_exclusive(void) {
    return is_exclusive;
}

bool ob_is_offload_device(int number) {
    return number >= 0 && number < device_count;
}

void ob_synchronize_device(void) {
    if (nvidia)
        ob_cuda_wait();
}

static int call_target_kernel(const struct ob_start *start, struct ob_arguments *arguments) {
    return OB_NEXT_DEFINITION(int, __tgt_target_kernel, OB_KERNEL_PARAMETERS)(
        start->place, start->device, start->teams, start->threads, start->code, arguments);
}

/* Only LIBOMPTARGET_INFO tells what a GPU was really given, and it prints to stderr. */
static int launch_and_listen(const struct ob_start *start, struct ob_arguments *arguments,
                             struct ob_launch_shape *shape) {
    enum { INFO_LAUNCHES = 0x10 };
    extern void set_info(uint32_t) __asm__("__tgt_set_info_flag");
    char said[1024] = "";
    FILE *usual = stderr, *listener = fmemopen(said, sizeof said - 1, "w");
    stderr = listener;
    set_info(INFO_LAUNCHES);
    int failure = call_target_kernel(start, arguments);
    set_info(0);
    stderr = usual;
    fclose(listener);
    const char *teams = strstr(said, " with "), *threads = strstr(said, " blocks and ");
    if (teams && threads) {
        shape->teams = (int)strtol(strpbrk(teams, "0123456789"), NULL, 10);
        shape->threads = (int)strtol(strpbrk(threads, "0123456789"), NULL, 10);
        shape->generic = strstr(threads, "Generic");
    }
    return failure;
}

bool ob_launch_kernel(const struct ob_start *start, struct ob_launch_shape *shape,
                      double *blocked_s) {
    struct ob_arguments arguments = start->arguments; /* libomptarget changes them */
    static pthread_mutex_t watching = PTHREAD_MUTEX_INITIALIZER;
    if (shape) {
        double began = ob_now();
        pthread_mutex_lock(&watching);
        if (blocked_s)
            *blocked_s += ob_now() - began;
        *shape = (struct ob_launch_shape){1, 1, false};
        watched = shape;
    }
    int failure = shape && OB_DEVICE[0] != 'c' ? launch_and_listen(start, &arguments, shape)
                                               : call_target_kernel(start, &arguments);
    if (shape) {
        watched = NULL;
        pthread_mutex_unlock(&watching);
    }
    return !failure;
}

void ob_record_parallel_size(bool is_league, int size) {
    struct ob_launch_shape *shape = watched;
    if (shape && OB_DEVICE[0] == 'c')
        __atomic_fetch_max(is_league ? &shape->teams : &shape->threads, size, __ATOMIC_RELAXED);
}
