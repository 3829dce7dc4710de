/* cuBLAS and CUPTI of one VERSION, over a driver that supports CUDA 12. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { TOO_NEW = VERSION > 12, RECORD_WORDS = 16, RECORDS = 3 };

static void (*lend)(uint8_t **, size_t *, size_t *);
static void (*give_back)(void *, uint32_t, uint8_t *, size_t, size_t);

int cublasCreate_v2(void) {
    return TOO_NEW;
}

int cublasGetVersion_v2(void *handle, int *version) {
    (void)handle;
    *version = VERSION * 10000 + 604;
    return 0;
}

int cuptiActivityRegisterCallbacks(__typeof__(lend) request, __typeof__(give_back) complete) {
    lend = request, give_back = complete;
    return 0;
}

int cuptiActivityEnable(void) {
    return TOO_NEW;
}

/* Kernels of 1 ms each. A record begins with its kind, and has its start and end at bytes 16
 * and 24. */
int cuptiActivityFlushAll(void) {
    const uint64_t record[RECORD_WORDS] = {3, 0, 5000000, 6000000};
    uint8_t *buffer;
    size_t bytes, most;
    lend(&buffer, &bytes, &most);
    for (int i = 0; i < RECORDS; i++)
        memcpy(buffer + i * sizeof record, record, sizeof record);
    give_back(NULL, 0, buffer, bytes, RECORDS * sizeof record);
    return 0;
}

int cuptiActivityGetNextRecord(uint8_t *buffer, size_t used, uint8_t **record) {
    *record = *record ? *record + RECORD_WORDS * sizeof(uint64_t) : buffer;
    return *record >= buffer + used;
}

int cuptiActivityGetNumDroppedRecords(void *context, uint32_t stream, size_t *dropped) {
    (void)context, (void)stream;
    *dropped = getenv("DROPPED") != NULL;
    return 0;
}
