/* The rate of the tensor cores on FP16 operands that never leave the chip. */
#include "../hopper.h"
#include <ob/device.h>

#include <ompx.h>

enum { THREADS = 2 * WARPGROUP, BATCH = 16, ROUNDS = 1024, HALF_ONES = 0x3C003C00 };

static void multiply_ones(void *context) {
    float *out = context;
    int teams = ob_device()->units;
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(THREADS) is_device_ptr(out)
    {
        uint32_t(*operand)[MMA_N * MMA_K / 2] = NULL;
        DECLARE_SHARED(operand);
        for (int i = ompx_thread_id_x(); i < MMA_N * MMA_K / 2; i += THREADS)
            (*operand)[i] = HALF_ONES;
        fence_async();
        sync_team();
        fragment a = {{HALF_ONES, HALF_ONES, HALF_ONES, HALF_ONES}};
        uint64_t b = describe_operand(shared_address(operand));
        float sums[MMA_SUMS] = {0};
        UNROLL(1)
        for (int round = 0; round < ROUNDS; round++) {
            mma_begin();
            UNROLL(16)
            for (int i = 0; i < BATCH; i++)
                mma(sums, a, b, true);
            mma_finish(sums);
        }
        *out = sums[0];
    }
}

EXPERIMENT {
    float *out = ob_device_alloc(sizeof *out), sum = 0;
    double seconds = ob_time("tensor_s", multiply_ones, out);
    omp_target_memcpy(&sum, out, sizeof sum, 0, 0, omp_get_initial_device(),
                      omp_get_default_device());
    if (sum != MMA_K * BATCH * ROUNDS)
        ob_quit("wrong", "the tensor cores summed %d ones to %g", MMA_K * BATCH * ROUNDS, sum);
    double products = (double)ob_device()->units * THREADS / WARPGROUP * BATCH * ROUNDS;
    ob_fact("tensor", "%.6g", 2e-9 * products * MMA_M * MMA_N * MMA_K / seconds);
}
