#include "visit.h"
#include "common/load.h"
#include "cupti.h"
#include "regions.h"

#include <ob/device.h>
#include <ob/sample.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* A launch this long needs no warm-up. A GPU's first also loads code. */
static const double self_warming_cpu_s = 0.005, self_warming_gpu_s = 0.02;
static const double undisturbed_s = 0.005; /* CUPTI adds under half a percent to such a launch */

struct turn {
    struct ob_session *session;
    const struct ob_visit *visit;
    struct ob_kernel variant;
    struct ob_launch first, last;
    int launches;
    struct ob_outcome outcome; /* with the largest error */
    struct ob_profile profile;
    struct ob_samples device_s, region_s[OB_MAX_REGIONS];
};

static void observe(const struct turn *turn, struct ob_launch *observed);

static void launch(const struct turn *turn, const struct ob_kernel *kernel,
                   struct ob_launch *result) {
    ob_launch(result, kernel, turn->session->arrays.shape.n, turn->session->arrays.data);
    if (kernel->on_host || kernel->library || !result->fell_back)
        return;
    /* The observed compilation knows the line of an OFFLOAD whose region never started. */
    if (!result->fallback_line && !kernel->observe && turn->visit->observed)
        observe(turn, result);
    if (result->fallback_line)
        ob_quit("host-fallback", "the region at line %d ran on the host, not on the device",
                result->fallback_line);
    ob_quit("host-fallback", "a loop ran on the host, not on the device");
}

/* The first launch has shown what the step does; a later one that does less is no sample of it. An
 * iterative method may take a few steps fewer when it rounds differently. */
static void require_same_regions(const struct turn *turn) {
    for (const struct ob_region *first = turn->first.region;
         first < turn->first.region + turn->first.count; first++) {
        int calls = 0;
        for (int i = 0; i < turn->last.count; i++)
            calls += turn->last.region[i].id == first->id ? turn->last.region[i].calls : 0;
        if (calls < first->calls - first->calls / 16)
            ob_quit("wrong",
                    "launch %d ran the region at line %d fewer times than the first launch did (%d "
                    "against %d): every call of the step must do all of its work",
                    turn->launches, ob_region_line(first), calls, first->calls);
    }
}

/* Whether the device left an element as it was, and the step changes the host's copy of it. */
static bool host_writes(const struct turn *turn, int which, size_t index) {
    const struct ob_arrays *arrays = &turn->session->arrays;
    const struct ob_array *array = &arrays->shape.array[which];
    const char *element = (const char *)arrays->data[which] + index * array->width;
    uint64_t fetched;
    if (array->role == OB_RESULT || turn->variant.on_host)
        return false;
    memcpy(&fetched, element, array->width);
    for (int i = 0; i < arrays->shape.count; i++)
        if (ob_is_input(&arrays->shape.array[i]) || i == which)
            ob_array_fill(arrays, i);
    if (memcmp(&fetched, element, array->width) != 0)
        return false;
    ob_resident_reset(turn->session->resident);
    turn->variant.step(arrays->shape.n, arrays->data);
    ob_device_wait();
    return memcmp(&fetched, element, array->width) != 0;
}

static void observe(const struct turn *turn, struct ob_launch *observed) {
    struct ob_kernel kernel = ob_load_kernel(turn->visit->observed);
    ob_resident_reset(turn->session->resident);
    ob_device_tidy();
    launch(turn, &kernel, observed);
}

/* Names the deepest cause that can be found. */
__attribute__((noreturn)) static void quit_wrong(struct turn *turn, struct ob_verdict verdict) {
    ob_fact("error", "%.9g", verdict.error);
    ob_resident_require_intact(turn->session->resident);
    bool on_host = verdict.array >= 0 && host_writes(turn, verdict.array, verdict.first_index);
    if (turn->visit->observed)
        observe(turn, &turn->last);
    if (on_host)
        ob_quit("wrong",
                "%s is written by host code and never updated on the device, where outputs are "
                "read: put OFFLOAD before that loop, or use a RESULT. %s",
                turn->session->arrays.shape.array[verdict.array].name, verdict.first);
    ob_quit("wrong", "%s; %s%zu wrong after launch %d", verdict.first,
            verdict.partial ? "at least " : "", verdict.wrong, turn->launches);
}

static double checked_launch(void *context) {
    struct turn *turn = context;
    ob_resident_reset(turn->session->resident);
    if (turn->visit->profiled)
        ob_cupti_take();
    ob_device_evict(); /* any region also loads the images that are new, outside the timing */
    if (!turn->launches)
        ob_device_tidy();
    launch(turn, &turn->variant, &turn->last);
    if (turn->visit->profiled)
        turn->profile = ob_cupti_take();
    if (!turn->launches++)
        turn->first = turn->last;

    struct ob_verdict verdict;
    const struct ob_outcome *outcome = ob_session_check(turn->session, &turn->variant, &verdict);
    if (!outcome)
        quit_wrong(turn, verdict);
    if (outcome->error >= turn->outcome.error)
        turn->outcome = *outcome;
    require_same_regions(turn);
    return turn->last.seconds;
}

static void keep_parts(struct turn *turn) {
    if (turn->profile.seconds > 0)
        turn->device_s.seconds[turn->device_s.count++] = turn->profile.seconds;
    for (int i = 0; i < turn->last.count; i++)
        turn->region_s[i].seconds[turn->region_s[i].count++] = turn->last.region[i].seconds;
}

static double sampled_launch(void *turn) {
    double seconds = checked_launch(turn);
    keep_parts(turn);
    return seconds;
}

static void report_regions(const struct turn *turn, const struct ob_launch *observed) {
    for (int i = 0; i < turn->last.count; i++) {
        const struct ob_region *region = &turn->last.region[i];
        int line = ob_region_line(region);
        struct ob_workers workers = {0};
        for (int k = 0; k < observed->count; k++)
            if (ob_region_line(&observed->region[k]) == line &&
                (k == i || observed->count != turn->last.count))
                workers = observed->region[k].workers;
        ob_fact("region", "%d %d %.9g %zu %zu %zu %zu", line, region->calls,
                ob_median(&turn->region_s[i]), workers.teams, workers.threads, region->to_device,
                region->from_device);
    }
    if (observed->workers.teams && observed->workers.threads) {
        ob_fact("teams", "%zu", observed->workers.teams);
        ob_fact("threads", "%zu", observed->workers.threads);
    }
}

static void report(const struct turn *turn, const struct ob_samples *samples) {
    for (int i = 0; i < samples->count; i++)
        ob_fact("sample", "%.6g", samples->seconds[i]);
    ob_fact("disturbed", "%d", turn->visit->profiled && ob_median(samples) < undisturbed_s);
    ob_fact("first_s", "%.9g", turn->first.seconds);
    ob_fact("error", "%.9g", turn->outcome.error);
    ob_fact("bytes", "%.17g", turn->outcome.bytes);
    if (ob_trace_works() && !turn->variant.on_host) {
        ob_fact("to_device", "%zu", turn->last.trace.to_device);
        ob_fact("from_device", "%zu", turn->last.trace.from_device);
    }
    if (turn->profile.seconds > 0) {
        ob_fact("device_s", "%.9g", ob_median(&turn->device_s));
        ob_fact("registers", "%d", turn->profile.registers);
        ob_fact("shared_bytes", "%d", turn->profile.shared_bytes);
    }
}

/* The seconds for which this thread has been ready to run, with no core to run on. */
static double seconds_queued(void) {
    char line[128], *rest = line;
    FILE *file = fopen("/proc/thread-self/schedstat", "r");
    if (!file)
        return 0;
    double queued = fgets(line, sizeof line, file) ? (strtod(line, &rest), strtod(rest, NULL)) : 0;
    fclose(file);
    return 1e-9 * queued;
}

/* A library's own threads spin for a while after its last call. */
static void await_quiet(void) {
    enum { STEP_US = 5000, MOST_STEPS = 60 };
    for (int step = 0; step < MOST_STEPS; step++) {
        clock_t before = clock();
        usleep(STEP_US);
        if (clock() - before < STEP_US / 5 * (CLOCKS_PER_SEC / 1000000))
            return;
    }
}

void ob_visit(struct ob_session *session, const struct ob_visit *visit) {
    static struct turn turn;
    turn = (struct turn){.session = session, .visit = visit};
    turn.variant = ob_load_kernel(visit->timed);
    ob_session_admit(session, &turn.variant);
    ob_host_rest(ob_device()->gpu || turn.variant.library);
    ob_fact("device", "%s", ob_device()->name);
    ob_fact("identity", "%s", ob_device()->identity);

    double began = ob_now(), queued = seconds_queued();
    struct ob_samples samples = {0};
    double first_s = checked_launch(&turn);
    bool is_long = first_s > (ob_device()->gpu ? self_warming_gpu_s : self_warming_cpu_s);
    if (visit->starts_warm && is_long) {
        samples = (struct ob_samples){1, {first_s}};
        keep_parts(&turn);
    }
    ob_sample(&samples, sampled_launch, &turn, visit->budget - (samples.count ? first_s : 0));
    /* One hiccup can use up the budget, and a median of three is proof against it. */
    while (samples.count < 3 && !is_long)
        samples.seconds[samples.count++] = sampled_launch(&turn);
    ob_fact("queued", "%.3g", (seconds_queued() - queued) / (ob_now() - began));
    ob_resident_require_intact(session->resident);

    static struct ob_launch observed;
    memset(&observed, 0, sizeof observed);
    if (visit->observed && ob_median(&samples) <= visit->limit)
        observe(&turn, &observed);
    if (ob_trace_works() && !turn.first.count && !turn.variant.on_host && !turn.variant.library)
        ob_quit("host-fallback", "the step ran no region on the device");
    report(&turn, &samples);
    report_regions(&turn, &observed);
    ob_session_dismiss(session);
    if (turn.variant.library && !ob_device()->gpu)
        await_quiet();
}

void ob_run_once(const char *model_path, const char *timed, size_t n) {
    struct ob_kernel model = ob_load_kernel(model_path), variant = ob_load_kernel(timed);
    struct ob_arrays arrays = {.model = &model};
    variant.shape(n, &arrays.shape);
    ob_device_use_host(variant.on_host);
    for (int i = 0; i < arrays.shape.count; i++) {
        ob_array_create(&arrays, i);
        if (ob_is_input(&arrays.shape.array[i]))
            ob_array_fill(&arrays, i);
        ob_map_enter(&arrays, i);
    }
    variant.step(n, arrays.data);
    ob_device_wait();
    ob_device_tidy();
    for (int i = 0; i < arrays.shape.count; i++)
        ob_map_fetch(&arrays, i);
}
