#include "redundancy.h"
#include "records.h"
#include <ob/sample.h>

#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_BYTES = 64, LANES = LINE_BYTES / sizeof(uint64_t), SAMPLED_LINES = 64 };

/* Hashes a cache line in every `step` bytes. Each lane's step is reversible, so a change to one
 * word always shows. */
static uint64_t hash_of(const char *bytes, size_t count, size_t step) {
    uint64_t lanes[LANES] = {0}, words[LANES], hash = count;
    for (size_t at = 0; at < count; at += step) {
        if (count - at >= LINE_BYTES)
            memcpy(words, bytes + at, LINE_BYTES);
        else
            memcpy(memset(words, 0, LINE_BYTES), bytes + at, count - at);
        for (int i = 0; i < LANES; i++)
            lanes[i] = __builtin_rotateleft64(lanes[i] ^ words[i], 29) * 0x9e3779b97f4a7c15;
    }
    for (int i = 0; i < LANES; i++)
        hash = __builtin_rotateleft64(hash ^ lanes[i], 29) * 0x9e3779b97f4a7c15;
    return hash | 1;
}

static size_t get_sample_stride(size_t bytes) {
    return (bytes / SAMPLED_LINES / LINE_BYTES | 1) * LINE_BYTES;
}

/* The history of a range of host memory. */
struct range {
    struct ob_key key;
    bool was_allocated, was_fetched;
    int due_hash_count; /* following transfers to hash in full, to confirm a matching sample */
    _Atomic bool is_device_copy_modified; /* since the last transfer */
    long repeated_send_count;
    enum ob_move last_move;
    uint64_t sample_hash, full_hash; /* 0 if not computed */
};

struct ob_sent_sample {
    struct ob_key key; /* the device address */
    struct range *range;
    int device;
    size_t stride, line_count;
    char lines[][LINE_BYTES];
};

static void *sent_samples;
static double load_time;

__attribute__((constructor)) static void record_load_time(void) {
    load_time = ob_now();
}

/* Comparisons may take 2% of the run, or 8% if `is_urgent`. */
static bool fits_overhead_budget(double overhead_s, size_t hashed_bytes, bool is_urgent) {
    const double bytes_per_second = 8e9, elapsed_s = ob_now() - load_time;
    return overhead_s + (double)hashed_bytes / bytes_per_second <
           (is_urgent ? 0.08 : 0.02) * (elapsed_s > 1 ? elapsed_s : 1);
}

struct ob_sent_sample *ob_take_sent_sample(const void *device_address) {
    struct ob_sent_sample *sample =
        ob_find_record(&sent_samples, (struct ob_key){device_address, NULL});
    if (sample)
        ob_remove_record(&sent_samples, sample);
    return sample;
}

static void save_sent_sample(struct range *range, const struct ob_operation *send) {
    size_t stride = get_sample_stride(send->bytes);
    size_t line_count = (send->bytes - LINE_BYTES) / stride + 1;
    free(ob_take_sent_sample(send->device_address));
    struct ob_sent_sample *sample =
        ob_get_record(&sent_samples, (struct ob_key){send->device_address, NULL},
                      sizeof *sample + line_count * LINE_BYTES);
    *sample = (struct ob_sent_sample){sample->key, range, send->device, stride, line_count};
    for (size_t i = 0; i < line_count; i++)
        memcpy(sample->lines[i], (const char *)send->host_address + i * stride, LINE_BYTES);
}

void ob_compare_device_copy(struct ob_sent_sample *sample) {
    bool is_modified = false;
    for (size_t i = 0; i < sample->line_count && !is_modified; i++) {
        char line[LINE_BYTES];
        omp_target_memcpy(line, sample->key.first, LINE_BYTES, 0, i * sample->stride,
                          omp_get_initial_device(), sample->device);
        is_modified = memcmp(line, sample->lines[i], LINE_BYTES) != 0;
    }
    sample->range->is_device_copy_modified = is_modified;
    free(sample);
}

/* Returns true if the sampled bytes of `transfer` equal those of the previous transfer. */
static bool compare_with_previous(struct range *range, struct ob_tally *tally,
                                  const struct ob_operation *transfer, double overhead_s) {
    /* Covers two round trips, because a program may modify the array before every other one. */
    enum { BASELINE_HASHES = 3 };
    size_t bytes = transfer->bytes, stride = get_sample_stride(bytes);
    uint64_t sample_hash = hash_of(transfer->host_address, bytes, stride);
    uint64_t full_hash = stride == LINE_BYTES ? sample_hash : 0;
    bool matches = sample_hash == range->sample_hash;
    /* A full hash either confirms a match, or is the baseline for the next transfer. */
    bool is_urgent =
        matches ? !tally->confirmed && (range->full_hash || transfer->move == range->last_move)
                : range->due_hash_count > 0;
    bool is_useful = matches ? range->full_hash && (tally->confirmed < 4 || tally->refuted)
                             : !range->sample_hash;
    if (!full_hash && (is_urgent || is_useful) &&
        fits_overhead_budget(overhead_s, bytes, is_urgent))
        full_hash = hash_of(transfer->host_address, bytes, LINE_BYTES);
    if (matches) {
        bool is_known = full_hash && range->full_hash;
        bool is_equal = is_known && full_hash == range->full_hash;
        tally->alike++;
        tally->alike_s += transfer->seconds;
        tally->bytes = (double)bytes;
        tally->confirmed += is_equal;
        tally->confirmed_s += is_equal ? transfer->seconds : 0;
        tally->refuted += is_known && !is_equal;
    }
    if (matches && !range->full_hash && !tally->confirmed)
        range->due_hash_count = BASELINE_HASHES;
    else if (!matches && full_hash && range->due_hash_count)
        range->due_hash_count--;
    range->last_move = transfer->move;
    range->sample_hash = sample_hash;
    range->full_hash = full_hash;
    return matches;
}

static void tally_send(struct range *range, struct ob_flow *flow, const struct ob_operation *send,
                       double overhead_s) {
    enum { ALWAYS_SAMPLED_SENDS = 4 };
    struct ob_tally *tally =
        &flow->tally[range->last_move == OB_SEND ? OB_SENT_AGAIN : OB_SENT_BACK];
    if (compare_with_previous(range, tally, send, overhead_s)) {
        flow->resets_array |= range->is_device_copy_modified;
        /* Reading a GPU's copy takes one transfer per line, so it is done ever more rarely. */
        long count = ++range->repeated_send_count;
        if ((count <= ALWAYS_SAMPLED_SENDS || __builtin_popcountl(count) == 1) &&
            fits_overhead_budget(overhead_s, 0, true))
            save_sent_sample(range, send);
    }
    range->is_device_copy_modified = false;
}

static void tally_fetch(struct range *range, struct ob_flow *flow, const struct ob_operation *fetch,
                        double overhead_s) {
    compare_with_previous(range, &flow->tally[OB_FETCHED_AS_SENT], fetch, overhead_s);
    free(ob_take_sent_sample(fetch->device_address));
    flow->fetch_count++;
    range->was_fetched = true;
}

static void tally_allocation(struct range *range, struct ob_flow *flow,
                             const struct ob_operation *allocation) {
    struct ob_tally *tally = &flow->tally[OB_ALLOCATED_AGAIN];
    if (range->was_allocated) {
        tally->confirmed = ++tally->alike;
        tally->alike_s += allocation->seconds;
        tally->bytes = (double)allocation->bytes;
    }
    range->was_allocated = true;
}

void ob_tally_operation(struct ob_flow *flow, const struct ob_operation *operation,
                        double overhead_s) {
    static void *ranges;
    const char *begin = operation->host_address;
    struct range *range =
        ob_get_record(&ranges, (struct ob_key){begin, begin + operation->bytes}, sizeof *range);
    if (operation->move == OB_ALLOCATE)
        tally_allocation(range, flow, operation);
    else if (operation->move == OB_SEND)
        tally_send(range, flow, operation, overhead_s);
    else
        tally_fetch(range, flow, operation, overhead_s);
    flow->is_copied_back |= range->was_fetched;
}
