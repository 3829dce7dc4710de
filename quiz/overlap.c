/* Sends, processes and fetches chunks: in turn, and with nowait, which gives each a stream. */
#include "lab.h"
#include "pinned.h"

enum { CHUNKS = 8, CHUNK = 1 << 23, N = CHUNKS * CHUNK, STEPS = 2000 };

#define PROCESS(chunk, ...) \
    OMP(target teams distribute parallel for map(always, tofrom : chunk[0 : CHUNK]) __VA_ARGS__) \
    for (int i = 0; i < CHUNK; i++) \
        chunk[i] = churn(chunk[i], STEPS);

static void in_turn(void *data) {
    for (float *chunk = data; chunk < (float *)data + N; chunk += CHUNK) {
        PROCESS(chunk)
    }
}

static void overlapped(void *data) {
    for (float *chunk = data; chunk < (float *)data + N; chunk += CHUNK) {
        PROCESS(chunk, nowait)
    }
    OMP(taskwait)
}

EXPERIMENT {
    float *data = llvm_omp_target_alloc_host(N * sizeof *data, omp_get_default_device());
    memset(data, 0, N * sizeof *data);
    OMP(target data map(alloc : data [0:N]))
    {
        overlapped(data);
        int missed = 0;
        for (int i = 0; i < N; i++)
            missed += data[i] == 0;
        ob_fact("missed", "%d", missed);
        ob_time("in_turn", in_turn, data);
        ob_time("overlapped", overlapped, data);
    }
    ob_fact("chunks", "%d", CHUNKS);
}
