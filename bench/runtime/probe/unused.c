#include "unused.h"
#include "records.h"

#include <search.h>
#include <stdlib.h>

struct kernel_counts {
    long started, ended;
};

/* A send or an allocation whose device memory has not all been overwritten or freed. */
struct tracked_operation {
    struct ob_tally *tally;
    int device;
    long ended_kernel_count; /* when the operation completed */
    size_t bytes, live_bytes;
    double seconds;
    bool is_used;
};

/* A half-open range of device addresses. The intervals of one tree are disjoint. */
struct interval {
    uintptr_t begin, end;
    struct tracked_operation *owner;
};

static void *sent_intervals, *allocated_intervals;

/* Devices past the limit share counters, which can only hide a finding. */
static struct kernel_counts *get_kernel_counts(int device) {
    enum { MAX_DEVICES = 64 };
    static struct kernel_counts counts[MAX_DEVICES];
    return &counts[(unsigned)device % MAX_DEVICES];
}

void ob_count_kernel(int device, bool has_ended) {
    struct kernel_counts *counts = get_kernel_counts(device);
    counts->started += !has_ended;
    counts->ended += has_ended;
}

/* Overlapping intervals compare equal. */
static int compare_intervals(const void *first, const void *second) {
    const struct interval *a = first, *b = second;
    return (a->begin >= b->end) - (b->begin >= a->end);
}

static struct interval get_interval(const void *address, size_t bytes) {
    return (struct interval){(uintptr_t)address, (uintptr_t)address + bytes, NULL};
}

static struct interval *find_overlap(void **tree, struct interval range) {
    struct interval **node =
        range.begin < range.end ? tfind(&range, tree, compare_intervals) : NULL;
    return node ? *node : NULL;
}

static void insert_interval(void **tree, struct interval interval) {
    if (interval.begin >= interval.end)
        return;
    struct interval *copy = ob_allocate_zeroed(sizeof *copy);
    *copy = interval;
    tsearch(copy, tree, compare_intervals);
}

/* Ends the lifetime of `bytes` of the bytes of `operation`, and frees it after the last. */
static void retire_bytes(struct tracked_operation *operation, size_t bytes) {
    /* This also counts a kernel of another thread that was running during the operation. */
    operation->is_used |=
        get_kernel_counts(operation->device)->started != operation->ended_kernel_count;
    operation->live_bytes -= bytes;
    if (operation->live_bytes)
        return;
    if (!operation->is_used) {
        struct ob_tally *tally = operation->tally;
        tally->confirmed = ++tally->alike;
        tally->alike_s += operation->seconds;
        tally->bytes += ((double)operation->bytes - tally->bytes) / (double)tally->alike;
    }
    free(operation);
}

/* Removes `range` from the intervals of `tree`. `is_read` marks their owners as used. */
static void retire_range(void **tree, struct interval range, bool is_read) {
    for (struct interval *found; (found = find_overlap(tree, range));) {
        struct interval old = *found;
        tdelete(found, tree, compare_intervals);
        free(found);
        uintptr_t begin = old.begin > range.begin ? old.begin : range.begin;
        uintptr_t end = old.end < range.end ? old.end : range.end;
        insert_interval(tree, (struct interval){old.begin, begin, old.owner});
        insert_interval(tree, (struct interval){end, old.end, old.owner});
        old.owner->is_used |= is_read;
        retire_bytes(old.owner, end - begin);
    }
}

static void track_operation(void **tree, struct ob_tally *tally,
                            const struct ob_operation *operation) {
    struct interval range = get_interval(operation->device_address, operation->bytes);
    range.owner = ob_allocate_zeroed(sizeof *range.owner);
    *range.owner = (struct tracked_operation){.tally = tally,
                                              .device = operation->device,
                                              .ended_kernel_count =
                                                  get_kernel_counts(operation->device)->ended,
                                              .bytes = operation->bytes,
                                              .live_bytes = operation->bytes,
                                              .seconds = operation->seconds};
    tally->total_count++;
    insert_interval(tree, range);
}

static void record_read(struct interval range) {
    retire_range(&sent_intervals, range, true);
    const struct interval *allocation = find_overlap(&allocated_intervals, range);
    if (allocation)
        allocation->owner->is_used = true;
}

static void record_release(const struct ob_operation *release) {
    const struct interval *allocation =
        find_overlap(&allocated_intervals, get_interval(release->device_address, 1));
    if (!allocation)
        return;
    allocation->owner->seconds += release->seconds;
    retire_range(&sent_intervals, *allocation, false);
    retire_range(&allocated_intervals, *allocation, false);
}

void ob_track_usage(struct ob_flow *flow, const struct ob_operation *operation) {
    struct interval range = get_interval(operation->device_address, operation->bytes);
    switch (operation->move) {
    case OB_ALLOCATE:
        /* A replay can free memory without being profiled, which leaves stale intervals. */
        retire_range(&allocated_intervals, range, true);
        if (flow && operation->device_address)
            track_operation(&allocated_intervals, &flow->tally[OB_UNUSED_ALLOCATION], operation);
        break;
    case OB_SEND:
        retire_range(&sent_intervals, range, false);
        if (flow)
            track_operation(&sent_intervals, &flow->tally[OB_UNUSED_TRANSFER], operation);
        break;
    case OB_FETCH:
        record_read(range);
        break;
    case OB_COPY_ON_DEVICE:
        if (operation->source_address)
            record_read(get_interval(operation->source_address, operation->bytes));
        if (operation->device_address)
            retire_range(&sent_intervals, range, false);
        break;
    case OB_RELEASE:
        record_release(operation);
        break;
    }
}

void ob_finish_usage_tracking(void) {
    struct interval address_space = {0, UINTPTR_MAX, NULL};
    retire_range(&sent_intervals, address_space, false);
    retire_range(&allocated_intervals, address_space, false);
}
