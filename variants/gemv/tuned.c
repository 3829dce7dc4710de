/* One region of teams that read 16 bytes a lane, several loads ahead. */
#include "../strip.h"
#include "gemv.h"

#ifdef COLUMN_MAJOR

/* In memory, y is the weighted sum of the matrix's rows. */
STEP {
    int teams = teams_for(CEIL_DIV(n, STRIP));
    OMP(target teams num_teams(teams) thread_limit(THREADS_FOR(STRIP_LANES)))
    {
        float partial[STRIP_GROUPS][STRIP];
        OMP(parallel)
        EACH_TEAM_ITEM (strip, CEIL_DIV(n, STRIP)) {
            EACH_LANE (lane, STRIP_LANES) {
                OBSERVE();
                STRIP_SUM(float4, partial, a, n, strip * STRIP, lane, x[row]);
            }
            OMP(barrier)
            EACH_LANE (lane, STRIP) {
                float sum = 0;
                for (int group = 0; group < STRIP_GROUPS; group++)
                    sum += partial[group][lane];
                if (strip * STRIP + lane < n)
                    y[strip * STRIP + lane] = sum;
            }
            OMP(barrier)
        }
    }
}

#else

enum { LANES = 128 };

/* One lane's share of a row's dot product. */
INLINE float dot_share(const float *row, const float *x, unsigned n, unsigned lane) {
    float4 sum = {0};
    float ends = 0;
    if (n % 4 == 0) {
        UNROLL(4)
        for (unsigned v = lane; v < n / 4; v += LANES)
            sum += ((const float4 *)row)[v] * ((const float4 *)x)[v];
    } else {
        /* The matrix is still read 16 bytes at a time, from the row's first aligned element. */
        unsigned head = LESSER(-(uintptr_t)row / sizeof *row % 4, n), vectors = (n - head) / 4;
        unsigned odd = lane < head ? lane : lane + 4 * vectors;
        ends = odd < n ? row[odd] * x[odd] : 0;
        UNROLL(4)
        for (unsigned v = lane; v < vectors; v += LANES) {
            const float *by = x + head + (size_t)4 * v;
            sum += ((const float4 *)(row + head))[v] * (float4){by[0], by[1], by[2], by[3]};
        }
    }
    return sum[0] + sum[1] + sum[2] + sum[3] + ends;
}

STEP {
    int teams = teams_for(n);
    OMP(target teams num_teams(teams) thread_limit(THREADS_FOR(LANES)))
    {
        float4 partial[LANES / 4];
        OMP(parallel)
        EACH_TEAM_ITEM (row, n) {
            EACH_LANE (lane, LANES) {
                OBSERVE();
                ((float *)partial)[lane] = dot_share(a + row * n, x, n, lane);
            }
            OMP(barrier)
            EACH_LANE (lane, 1) {
                float4 sum = {0};
                UNROLL(4)
                for (int i = 0; i < LANES / 4; i++)
                    sum += partial[i];
                y[row] = sum[0] + sum[1] + sum[2] + sum[3];
            }
            OMP(barrier)
        }
    }
}

#endif
