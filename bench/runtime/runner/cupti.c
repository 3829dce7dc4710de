#include "cupti.h"
#include <ob/library.h>

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

enum { KIND_KERNEL = 3, FLUSH_FORCED = 1, BUFFER_BYTES = 1 << 20 };

/* How CUpti_ActivityKernel begins in CUDA 12 and 13. */
struct kernel_record {
    uint32_t kind;
    uint8_t cache_config, shared_config;
    uint16_t registers;
    uint32_t partitioned_cache[2];
    uint64_t start, end, completed;
    uint32_t device, context, stream;
    int32_t grid[3], block[3];
    int32_t static_shared, dynamic_shared;
};

static void *cupti;
static struct ob_profile profile;
static double longest;
static bool past_first;

static void lend_buffer(uint8_t **buffer, size_t *bytes, size_t *max_records) {
    *buffer = malloc(BUFFER_BYTES);
    *bytes = *buffer ? BUFFER_BYTES : 0;
    *max_records = 0;
}

static void read_buffer(void *context, uint32_t stream, uint8_t *buffer, size_t bytes,
                        size_t used) {
    (void)bytes;
    size_t dropped = 0;
    OB_CALL(cupti, cuptiActivityGetNumDroppedRecords, (void *, uint32_t, size_t *), context, stream,
            &dropped);
    profile.seconds = dropped ? NAN : profile.seconds;
    struct kernel_record *record = NULL;
    while (!OB_CALL(cupti, cuptiActivityGetNextRecord, (uint8_t *, size_t, void *), buffer, used,
                    &record)) {
        if (record->kind != KIND_KERNEL)
            continue;
        if (!past_first) {
            past_first = true;
            continue;
        }
        double seconds = 1e-9 * (double)(record->end - record->start);
        profile.seconds += seconds;
        if (seconds > longest) {
            longest = seconds;
            profile.registers = record->registers;
            profile.shared_bytes = record->static_shared + record->dynamic_shared;
        }
    }
    free(buffer);
}

static bool starts(void *library) {
    return !OB_CALL(library, cuptiActivityRegisterCallbacks, (void *, void *), lend_buffer,
                    read_buffer) &&
           !OB_CALL(library, cuptiActivityEnable, (int), KIND_KERNEL);
}

bool ob_cupti_start(void) {
    cupti = ob_library_open((const char *[]){"libcupti.so.13", "libcupti.so.12", NULL}, starts);
    return cupti;
}

struct ob_profile ob_cupti_take(void) {
    OB_CALL(cupti, cuptiActivityFlushAll, (uint32_t), FLUSH_FORCED);
    struct ob_profile taken = profile;
    profile = (struct ob_profile){0};
    longest = 0;
    past_first = false;
    return taken;
}
