#include "regions.h"

#include <dlfcn.h>
#include <ob/device.h>
#include <ob/observe.h>
#include <ob/sample.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COLLECTIONS = 64 }; /* for a step that alternates between regions many times */

static struct ob_launch *current;
static struct observation {
    bool on;
    int awaited_line;         /* of an OFFLOAD whose region has not started */
    struct ob_region *marker; /* whose marks have not been collected */
    int collections;
} observation;

static void note_fallback(int line) {
    current->fell_back = true;
    current->fallback_line = current->fallback_line ? current->fallback_line : line;
}

void ob_expect_region(int line) {
    if (!current || !ob_trace_works())
        return;
    ob_device_wait();
    if (observation.awaited_line)
        note_fallback(observation.awaited_line);
    observation.awaited_line = line;
}

/* Collecting is a region too, which must not count as the step's. */
static void collect_marks(void) {
    struct ob_launch *launch = current;
    current = NULL;
    struct ob_workers seen = ob_marks_collect();
    struct ob_workers *kept = observation.marker ? &observation.marker->workers : &launch->workers;
    if (observation.collections++ < MOST_COLLECTIONS &&
        seen.teams * seen.threads > kept->teams * kept->threads)
        *kept = seen;
    current = launch;
}

int ob_region_line(const struct ob_region *region) {
    /* Clang names a region's identifier .__omp_offloading_ID_ID_FUNCTION_lLINE.region_id */
    Dl_info symbol;
    const char *line = NULL;
    if (dladdr(region->id, &symbol) && symbol.dli_sname)
        for (const char *at = symbol.dli_sname; (at = strstr(at, "_l")); at++)
            line = at + 2;
    return line ? (int)strtol(line, NULL, 10) : 0;
}

#ifdef __clang__

static struct ob_region *region_for(const void *id) {
    int place = 0;
    while (place < current->count && current->region[place].id != id)
        place++;
    if (place == current->count && place < OB_MAX_REGIONS)
        current->region[current->count++] = (struct ob_region){.id = id};
    return &current->region[place < OB_MAX_REGIONS ? place : OB_MAX_REGIONS - 1];
}

/* Clang starts every region through this function of libomptarget's, and runs it on the host if
 * that fails. OMPT would report the region too, but not which one it is. */
typedef int launcher(void *place, int64_t device, int teams, int threads, void *id,
                     void *arguments);
launcher ob_start_region __asm__("__tgt_target_kernel");

int ob_start_region(void *place, int64_t device, int teams, int threads, void *id,
                    void *arguments) {
    static launcher *start;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* for regions with nowait */
    if (!start)
        start = (launcher *)dlsym(RTLD_NEXT, "__tgt_target_kernel");
    if (!current)
        return start(place, device, teams, threads, id, arguments);

    pthread_mutex_lock(&lock);
    struct ob_region *region = region_for(id);
    if (observation.on && observation.marker && observation.marker != region &&
        observation.collections < MOST_COLLECTIONS)
        collect_marks();
    observation.marker = region;
    observation.awaited_line = 0;
    struct ob_trace before = current->trace;
    pthread_mutex_unlock(&lock);

    double began = ob_now();
    int failure = start(place, device, teams, threads, id, arguments);
    double seconds = ob_now() - began;

    pthread_mutex_lock(&lock);
    region->calls++;
    region->seconds += seconds;
    region->to_device += current->trace.to_device - before.to_device;
    region->from_device += current->trace.from_device - before.from_device;
    if (failure)
        note_fallback(ob_region_line(region));
    pthread_mutex_unlock(&lock);
    return failure;
}

#endif

void ob_launch(struct ob_launch *launch, const struct ob_kernel *kernel, size_t n,
               void *const *data) {
    memset(launch, 0, offsetof(struct ob_launch, region));
    observation = (struct observation){.on = kernel->observe};
    if (observation.on)
        ob_marks_lend(kernel);
    current = launch;
    ob_trace_into(&launch->trace, NULL);
    double began = ob_now();
    kernel->step(n, data);
    ob_device_wait();
    launch->seconds = ob_now() - began;
    ob_trace_into(NULL, NULL);

    ob_expect_region(0);
    if (launch->trace.host_leagues || (observation.on && ob_marks_on_host()))
        note_fallback(0);
    if (observation.on)
        collect_marks();
    current = NULL;
}
