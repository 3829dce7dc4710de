#include "profile.h"
#include "records.h"
#include "unused.h"
#include <ob/kernel.h>
#include <ob/sample.h>

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static struct ob_ledger *ledger;
static pid_t profiled_pid;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void ob_ledger_open(const char *folder, double start_s, double empty_s) {
    char path[4096];
    snprintf(path, sizeof path, "%s/XXXXXX", folder);
    int file = mkstemp(path);
    bool sized = file >= 0 && !ftruncate(file, sizeof *ledger);
    ledger = sized ? mmap(NULL, sizeof *ledger, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                   : MAP_FAILED;
    if (ledger == MAP_FAILED)
        ob_quit("crashed", "cannot write in %s: %s", folder, strerror(errno));
    close(file);
    ledger->start_s = start_s;
    ledger->empty_s = empty_s;
    ledger->sites = 1;
    profiled_pid = getpid();
}

/* A forked child shares the counters, and must not tally its parent's operations again. The lock is
 * held if the process exits from inside the probe. */
__attribute__((destructor)) static void finish_profile(void) {
    if (getpid() != profiled_pid || pthread_mutex_trylock(&lock))
        return;
    ob_finish_usage_tracking();
    pthread_mutex_unlock(&lock);
}

/* A template's instances have a place each, and share a site. */
static struct ob_site *find_site(const char *place) {
    struct ob_site wanted = {0};
    char line[16];
    if (sscanf(place, ";%511[^;];%*[^;];%15[0-9]", wanted.file, line) != 2)
        return ledger->site;
    wanted.line = (int)strtol(line, NULL, 10);
    for (struct ob_site *site = ledger->site; site < ledger->site + ledger->sites; site++)
        if (site->line == wanted.line && !strcmp(site->file, wanted.file))
            return site;
    if (ledger->sites == OB_MAX_SITES)
        ob_quit("crashed", "offbench follows at most %d target constructs", OB_MAX_SITES - 1);
    ledger->site[ledger->sites] = wanted;
    return &ledger->site[ledger->sites++];
}

struct ob_site *ob_ledger_site(const char *place) {
    static void *tree;
    pthread_mutex_lock(&lock);
    struct {
        struct ob_key key;
        struct ob_site *site;
    } *known = ob_get_record(&tree, (struct ob_key){place, NULL}, sizeof *known);
    known->site = known->site ? known->site : find_site(place);
    pthread_mutex_unlock(&lock);
    return known->site;
}

/* The group that is like `wanted`; or that one, added. Past the limit, calls share the last. */
static struct ob_group *group_like(struct ob_site *site, struct ob_group wanted) {
    struct ob_group *group = site->group, *end = site->group + site->groups;
    while (group < end && (group->code != wanted.code || group->magnitude != wanted.magnitude ||
                           group->slowness != wanted.slowness))
        group++;
    if (group == end && site->groups == OB_MAX_GROUPS)
        return group - 1;
    if (group == end)
        site->group[site->groups++] = wanted;
    return group;
}

static void record_scalars(struct ob_group *group, const struct ob_arguments *arguments,
                           bool is_first_call) {
    const struct ob_maps *maps = &arguments->maps;
    struct ob_scalar *scalar = group->scalars;
    for (uint32_t i = 0;
         maps->names && i < arguments->count && scalar < group->scalars + OB_MAX_SCALARS; i++) {
        if (!(maps->kinds[i] & OB_MAP_LITERAL) || maps->bytes[i] < (int64_t)sizeof(int32_t))
            continue;
        intptr_t bits = (intptr_t)maps->bases[i];
        int64_t value = maps->bytes[i] == sizeof(int32_t) ? (int32_t)bits : bits;
        if (is_first_call) {
            char name[OB_NAME_BYTES];
            ob_ledger_name(name, maps->names[i]);
            if (strlen(name) < sizeof scalar->name)
                memcpy(scalar->name, name, strlen(name));
            scalar->value = value;
        }
        scalar->varies |= scalar->value != value;
        scalar++;
    }
}

struct ob_group *ob_ledger_call(struct ob_site *site, const struct ob_start *start, long *number) {
    int magnitude = (64 - __builtin_clzll(start->arguments.trips | 1)) / 2;
    pthread_mutex_lock(&lock);
    *number = site->calls++;
    site->launches = true;
    struct ob_group *group = group_like(
        site, (struct ob_group){(uintptr_t)start->code, magnitude, .first_call = *number});
    record_scalars(group, &start->arguments, group->first_call == *number);
    pthread_mutex_unlock(&lock);
    return group;
}

/* Only their time shows that some calls go further round their inner loops. */
void ob_ledger_time(struct ob_site *site, struct ob_group *group, long number, double seconds) {
    enum { LATEST_REPLAYED = 8, FAR_SLOWER = 8 };
    pthread_mutex_lock(&lock);
    while (group->fastest > 0 && seconds > FAR_SLOWER * group->fastest) {
        struct ob_group *slower =
            group_like(site, (struct ob_group){group->code, group->magnitude, group->slowness + 1,
                                               number, .shape = group->shape});
        if (slower == group)
            break;
        memcpy(slower->scalars, group->scalars, sizeof slower->scalars);
        group = slower;
    }
    if (group->calls++ < LATEST_REPLAYED)
        group->later_call = number;
    if (!group->fastest || seconds < group->fastest)
        group->fastest = seconds;
    group->seconds += seconds;
    site->seconds += seconds;
    pthread_mutex_unlock(&lock);
}

void ob_ledger_name(char name[OB_NAME_BYTES], const char *mapped) {
    size_t length = mapped && *mapped ? strcspn(mapped + 1, ";") : 0;
    bool is_known =
        length && length < OB_NAME_BYTES && strncmp(mapped, ";unknown;", length + 2) != 0;
    snprintf(name, OB_NAME_BYTES, "%.*s", is_known ? (int)length : 0, is_known ? mapped + 1 : "");
}

/* Past the limit, flows share the last. */
static struct ob_flow *flow_for(const struct ob_site *site, const char *mapped) {
    static void *tree;
    struct {
        struct ob_key key;
        struct ob_flow *flow;
    } *known = ob_get_record(&tree, (struct ob_key){site, mapped}, sizeof *known);
    if (!known->flow) {
        ledger->flows += ledger->flows < OB_MAX_FLOWS;
        known->flow = &ledger->flow[ledger->flows - 1];
        known->flow->site = (int)(site - ledger->site);
        ob_ledger_name(known->flow->name, mapped);
    }
    return known->flow;
}

double ob_profile_operation(struct ob_site *site, struct ob_map_item item,
                            const struct ob_operation *operation) {
    /* Smaller items are scalars and pointers, which cost no more than a launch. */
    enum { MIN_COMPARED_BYTES = 1024 };
    pthread_mutex_lock(&lock);
    double start_time = ob_now();
    site->moving_s += operation->seconds;
    site->calls += site == ledger->site;
    site->to_device += operation->move == OB_SEND ? (double)operation->bytes : 0;
    site->from_device += operation->move == OB_FETCH ? (double)operation->bytes : 0;
    struct ob_flow *flow =
        operation->move != OB_COPY_ON_DEVICE && operation->bytes >= MIN_COMPARED_BYTES
            ? flow_for(site, item.name)
            : NULL;
    ob_track_usage(flow, operation);
    if (flow && operation->host_address) {
        flow->has_to_type |= (item.kind & OB_MAP_TO) != 0;
        flow->has_always_modifier |= (item.kind & OB_MAP_ALWAYS) != 0;
        ob_tally_operation(flow, operation, ledger->overhead_s);
    }
    double seconds = ob_now() - start_time;
    ledger->overhead_s += seconds;
    pthread_mutex_unlock(&lock);
    return seconds;
}

void ob_profile_kernel(int device, bool has_ended) {
    pthread_mutex_lock(&lock);
    ob_count_kernel(device, has_ended);
    pthread_mutex_unlock(&lock);
}

double ob_profile_discarded_copy(const void *device_address) {
    pthread_mutex_lock(&lock);
    struct ob_sent_sample *sample = ob_take_sent_sample(device_address);
    pthread_mutex_unlock(&lock);
    if (!sample)
        return 0;
    double start_time = ob_now();
    ob_compare_device_copy(sample);
    double seconds = ob_now() - start_time;
    pthread_mutex_lock(&lock);
    ledger->overhead_s += seconds;
    pthread_mutex_unlock(&lock);
    return seconds;
}
