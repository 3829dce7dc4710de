#ifndef DEVICE_SCAN_H
#define DEVICE_SCAN_H

#include "adjacency.h"

/* Scans n counts and stores their total after them. One team does it: each lane sums a part, and
 * then scans it from the sum of the parts before. */
static inline void scan_on_device(int64_t *counts, size_t n) {
    enum { LANES = 512 };
    size_t part = CEIL_DIV(n, LANES);
    OMP(target teams num_teams(1) thread_limit(THREADS_FOR(LANES)))
    {
        int64_t sums[LANES];
        OMP(parallel)
        {
            EACH_LANE (lane, LANES) {
                int64_t sum = 0;
                UNROLL(8)
                for (size_t i = lane * part; i < LESSER((lane + 1) * part, n); i++)
                    sum += counts[i];
                sums[lane] = sum;
            }
            OMP(barrier)
            EACH_LANE (lane, LANES) {
                int64_t before = 0;
                for (int i = 0; i < lane; i++)
                    before += sums[i];
                size_t end = LESSER((lane + 1) * part, n);
                int64_t total = scan(counts, lane * part, end, before);
                if (lane == LANES - 1)
                    counts[n] = total;
            }
        }
    }
}

#endif
