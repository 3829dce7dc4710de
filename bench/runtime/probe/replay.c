#include "replay.h"
#include "mapping.h"
#include "offload.h"
#include "plan.h"
#include "pointers.h"
#include "profile.h"
#include "state.h"
#include <ob/kernel.h>
#include <ob/sample.h>

#include <math.h>
#include <stdio.h>

enum { ORIGINAL_COPY = 0, NO_COPY = -1, REFERENCE_TURN = 0, MAX_ORIGINAL_LAUNCHES = 16 };

static const double sampling_budget_s = 0.008;
/* A first run of this duration is a valid sample, because one-time costs are negligible in it. */
static const double long_run_s = 0.03;
/* The same for the reference, whose one-time costs would count as every candidate's gain. */
static const double long_reference_s = 0.2;
/* The upper bound that is assumed for those costs: loading code and creating threads. */
static const double warm_up_s = 0.005;
/* A candidate that is this many times slower than the fastest turn is not sampled again. */
static const double loss_factor = 4;

static const char *const out_of_memory =
    "the device is too full to hold a copy of the program's data";

/* The purpose of one pass, which is one iteration of the region's `while` loop. */
enum phase {
    PHASE_CAPTURE,   /* records the original's launches, and does not execute them */
    PHASE_POINTERS,  /* runs the original with the untracked pointers invalidated */
    PHASE_REFERENCE, /* computes the expected results */
    PHASE_CHECK,     /* compares a turn's results with them */
    PHASE_SAMPLE,    /* times a turn */
    PHASE_COMPLETE,
    PHASE_REFUSED,
};

static _Thread_local struct {
    bool is_inside;    /* of an instrumented region */
    double start_time; /* in a replay, of the last call of ob_copy */
    int copy_test_count, launch_count;
    bool reached_original, fell_back_to_host;
    double seconds, longest_launch_s;
    struct ob_launch_shape shape; /* of the longest launch */
} pass;

static _Thread_local struct {
    const struct ob_plan_entry *entry; /* null outside a replay */
    bool is_in_probe;                  /* the probe's own kernels are not intercepted */
    enum phase phase;
    struct ob_start originals[MAX_ORIGINAL_LAUNCHES]; /* their variables stay mapped */
    int original_count;
    double max_trip_count;
    size_t changed_bytes;
    bool has_poisoned_outputs, is_reference_checked;
    int turn, next_turn;
    double best_s; /* the lowest median of the turns that had the expected results */

    /* The results of the current turn. */
    double excess, sampling_deadline;
    struct ob_launch_shape shape;
    struct ob_samples samples;
} replay;

static int get_current_copy(void) {
    return replay.phase == PHASE_CAPTURE ? ORIGINAL_COPY : replay.entry->copies[replay.turn];
}

#define EACH_ORIGINAL(launch) \
    for (const struct ob_start *launch = replay.originals; \
         launch < replay.originals + replay.original_count; launch++)

static enum phase refuse_replay(const char *reason) {
    ob_fact("refused", "%d %s", replay.entry->index, reason);
    return PHASE_REFUSED;
}

static enum phase begin_turn(int turn, enum phase phase) {
    replay.turn = turn;
    ob_fact("trying", "%d %d", replay.entry->index, turn);
    return phase;
}

static enum phase begin_next_turn(void) {
    if (replay.next_turn < replay.entry->turn_count)
        return begin_turn(replay.next_turn++, PHASE_CHECK);
    ob_fact("replayed", "%d %zu", replay.entry->index, replay.changed_bytes);
    return PHASE_COMPLETE;
}

static enum phase end_turn(void) {
    char list[OB_MAX_SAMPLES * 16] = "";
    for (int i = 0, length = 0; i < replay.samples.count; i++)
        length += snprintf(list + length, sizeof list - length, " %.6g", replay.samples.seconds[i]);
    ob_fact("tried", "%d %d %g %d %d %d%s", replay.entry->index, replay.turn, replay.excess,
            replay.shape.teams, replay.shape.threads, replay.shape.generic, list);
    if (replay.excess <= 1)
        replay.best_s = fmin(replay.best_s, ob_median(&replay.samples));
    /* A slow reference is repeated only to tell whether it is the cause of a mismatch. */
    else if (!replay.is_reference_checked)
        return begin_turn(REFERENCE_TURN, PHASE_CHECK);
    return begin_next_turn();
}

static bool has_lost(double seconds) {
    return get_current_copy() != ORIGINAL_COPY && seconds > loss_factor * replay.best_s;
}

static void record_first_run(double excess) {
    replay.excess = excess;
    replay.shape = pass.shape;
    replay.samples = (struct ob_samples){1, {pass.seconds}};
}

static void exclude_temporaries(const struct ob_start *launch) {
    const struct ob_maps *maps = &launch->arguments.maps;
    for (int i = 0; maps->names && i < (int)launch->arguments.count; i++) {
        char name[OB_NAME_BYTES];
        ob_ledger_name(name, maps->names[i]);
        if (ob_lists_array(replay.entry->temporaries, name))
            ob_exclude_from_comparison(ob_get_device_address(launch, i));
    }
}

static enum phase end_capture_pass(void) {
    int device = ob_get_launch_device(replay.originals);
    if (pass.launch_count > MAX_ORIGINAL_LAUNCHES)
        return refuse_replay("it launches too many kernels");
    if (!ob_state_save(device, replay.entry->snapshot_limit))
        return refuse_replay(out_of_memory);
    EACH_ORIGINAL (launch) {
        const char *reason = ob_find_untracked_argument(launch);
        if (reason)
            return refuse_replay(reason);
        exclude_temporaries(launch);
        replay.max_trip_count = fmax(replay.max_trip_count, (double)launch->arguments.trips);
    }
    /* Writes every page, so that the reference's time includes no page faults. */
    ob_restore_snapshot();
    if (replay.entry->copies[REFERENCE_TURN] != ORIGINAL_COPY ||
        !ob_invalidate_untracked_pointers(device))
        return PHASE_REFERENCE;
    ob_fact("checking-pointers", "%d", replay.entry->index);
    return PHASE_POINTERS;
}

/* Poisons the write-only arrays, and returns true if there are any. Otherwise a copy could omit
 * stores undetected where the region writes the values that are already there. */
static bool poison_outputs(const struct ob_start *launch) {
    const struct ob_maps *maps = &launch->arguments.maps;
    int count = maps->names ? (int)launch->arguments.count : 0;
    void *addresses[count + 1];
    for (int i = 0; i < count; i++)
        addresses[i] = ob_get_device_address(launch, i);
    for (int i = 0; i < count; i++) {
        char name[OB_NAME_BYTES];
        ob_ledger_name(name, maps->names[i]);
        replay.has_poisoned_outputs |= ob_lists_array(replay.entry->outputs, name) &&
                                       ob_state_spoil(addresses[i], addresses, count);
    }
    return replay.has_poisoned_outputs;
}

static enum phase end_reference_pass(void) {
    if (!ob_state_expect(&replay.changed_bytes))
        return refuse_replay(out_of_memory);
    if (!replay.changed_bytes && !replay.has_poisoned_outputs && replay.original_count == 1 &&
        poison_outputs(replay.originals))
        return PHASE_REFERENCE;
    if (pass.seconds < long_reference_s)
        return PHASE_CHECK;
    record_first_run(0);
    return end_turn();
}

static enum phase end_check_pass(void) {
    replay.is_reference_checked |= replay.turn == REFERENCE_TURN;
    record_first_run(ob_state_compare(replay.entry->rounding, replay.max_trip_count));
    if (replay.excess > 1 || pass.seconds >= long_run_s || has_lost(pass.seconds - warm_up_s))
        return end_turn();
    replay.samples.count = 0;
    replay.sampling_deadline = ob_now() + sampling_budget_s;
    return PHASE_SAMPLE;
}

static enum phase end_sample_pass(void) {
    ob_state_rewind();
    replay.samples.seconds[replay.samples.count++] = pass.seconds;
    bool is_done = replay.samples.count == OB_MAX_SAMPLES || ob_now() >= replay.sampling_deadline ||
                   has_lost(ob_median(&replay.samples));
    return is_done ? end_turn() : PHASE_SAMPLE;
}

static enum phase skip_guarded_turn(void) {
    ob_fact("guard-false", "%d %d", replay.entry->index, replay.turn);
    if (replay.turn == REFERENCE_TURN)
        return refuse_replay("the guard of its reference copy is false");
    if (pass.launch_count)
        ob_restore_snapshot();
    return begin_next_turn();
}

/* Evaluates the pass that has just ended, and returns the phase of the next. */
static enum phase end_pass(void) {
    pass.seconds = ob_now() - pass.start_time;
    if (pass.fell_back_to_host && replay.turn == REFERENCE_TURN)
        return refuse_replay("it did not run on the device");
    if (get_current_copy() != ORIGINAL_COPY && (pass.reached_original || !pass.launch_count))
        return skip_guarded_turn();
    if (!pass.launch_count)
        return refuse_replay("it ran on the host in the call that was to be replayed");
    switch (replay.phase) {
    case PHASE_CAPTURE:
        return end_capture_pass();
    case PHASE_POINTERS:
        ob_restore_snapshot();
        return begin_turn(REFERENCE_TURN, PHASE_REFERENCE);
    case PHASE_REFERENCE:
        return end_reference_pass();
    case PHASE_CHECK:
        return end_check_pass();
    default:
        return end_sample_pass();
    }
}

static void launch_in_pass(const struct ob_start *start) {
    int64_t kinds[start->arguments.count + 1];
    struct ob_start launch = *start;
    launch.arguments.maps.kinds =
        ob_clear_map_bits(kinds, start->arguments.maps.kinds, (int)start->arguments.count,
                          ob_get_suppressed_map_bits(false));
    /* libomptarget transfers a mapper's members at every launch, even if they are present. */
    for (uint32_t i = 0; start->arguments.maps.mappers && i < start->arguments.count; i++)
        if (start->arguments.maps.mappers[i])
            kinds[i] &= ~(int64_t)(OB_MAP_TO | OB_MAP_FROM);
    struct ob_launch_shape shape = {0};
    double start_time = ob_now();
    pass.fell_back_to_host |=
        !ob_launch_kernel(&launch, replay.phase == PHASE_SAMPLE ? NULL : &shape, NULL);
    double seconds = ob_now() - start_time;
    if (seconds > pass.longest_launch_s)
        pass.longest_launch_s = seconds, pass.shape = shape;
}

static bool is_original_launch(const struct ob_start *start) {
    EACH_ORIGINAL (launch)
        if (launch->code == start->code)
            return true;
    return false;
}

bool ob_intercept_launch(const struct ob_start *start) {
    if (replay.is_in_probe)
        return false;
    if (replay.entry && get_current_copy() != ORIGINAL_COPY && is_original_launch(start)) {
        pass.reached_original = true;
        return true;
    }
    pass.launch_count++;
    if (!replay.entry)
        return false;
    if (replay.phase != PHASE_CAPTURE)
        launch_in_pass(start);
    else if (replay.original_count < MAX_ORIGINAL_LAUNCHES)
        replay.originals[replay.original_count++] = ob_retain_variables(start);
    return true;
}

int64_t ob_get_suppressed_map_bits(bool is_update) {
    if (!replay.entry)
        return 0;
    return is_update ? OB_MAP_TO | OB_MAP_FROM : OB_MAP_ALWAYS | OB_MAP_DELETE;
}

static void begin_replay_if_planned(int region) {
    static long call_counts[OB_MAX_SITES];
    const struct ob_plan_entry *entry = ob_find_plan_entry(
        region, __atomic_fetch_add(&call_counts[region % OB_MAX_SITES], 1, __ATOMIC_RELAXED));
    if (!entry)
        return;
    /* Regions that were started with nowait must not modify device memory during the replay. */
#pragma omp taskwait
    ob_lock_device(true);
    replay = (__typeof__(replay)){.entry = entry, .next_turn = 1, .best_s = INFINITY};
    replay.phase = begin_turn(REFERENCE_TURN, PHASE_CAPTURE);
}

/* Returns true if the program's own call of the region has still to be executed. A complete replay
 * of one launch leaves the reference's results in place instead, which saves a run of a slow
 * region. */
static bool end_replay(void) {
    bool keeps_results = replay.phase == PHASE_COMPLETE && replay.original_count == 1;
    if (keeps_results)
        ob_apply_expected_results();
    ob_state_forget();
    EACH_ORIGINAL (launch)
        ob_release_variables(launch, keeps_results);
    replay.entry = NULL;
    ob_unlock_device();
    return replay.original_count && !keeps_results;
}

static void profile_host_call(const char *location) {
    struct ob_site *site = ob_ledger_site(location);
    site->launches = true;
    site->calls++;
    site->host_calls++;
    site->host_s += ob_now() - pass.start_time;
}

int ob_turn(int region, const char *location) {
    bool has_next_pass = !pass.is_inside;
    if (!pass.is_inside) {
        if (ob_probe_open())
            begin_replay_if_planned(region);
    } else if (replay.entry) {
        replay.is_in_probe = true;
        replay.phase = end_pass();
        has_next_pass = replay.phase < PHASE_COMPLETE || end_replay();
        replay.is_in_probe = false;
    } else if (location && !pass.launch_count && ob_probe_open()) {
        profile_host_call(location);
    }
    pass = (__typeof__(pass)){.is_inside = has_next_pass, .start_time = ob_now()};
    return has_next_pass;
}

int ob_copy(void) {
    if (!replay.entry)
        return NO_COPY;
    /* A test after the copy's own shows that its guard is false. Selecting the synchronous original
     * then prevents a `nowait` original from launching on another thread. */
    int copy = get_current_copy();
    pass.start_time = ob_now();
    return ++pass.copy_test_count > copy ? ORIGINAL_COPY : copy;
}
