/* Another algorithm: a column with c ones is shared by c (c - 1) / 2 pairs of rows. */
#include "../strip.h"
#include "outlinks.h"

#define ARRAYS LINKS SCRATCH(int64_t, strip_pairs, CEIL_DIV(n, STRIP))
#define FLOPS ((double)n * n)

STEP {
    size_t strips = CEIL_DIV(n, STRIP);
    int teams = teams_for(strips);
    OMP(target teams num_teams(teams) thread_limit(THREADS_FOR(STRIP_LANES)))
    {
        int partial[STRIP_GROUPS][STRIP];
        int64_t column_pairs[STRIP];
        OMP(parallel)
        EACH_TEAM_ITEM (strip, strips) {
            EACH_LANE (lane, STRIP_LANES) {
                OBSERVE();
                STRIP_SUM(int4, partial, matrix, n, strip * STRIP, lane, 1);
            }
            OMP(barrier)
            EACH_LANE (lane, STRIP) {
                int64_t ones = 0;
                for (int group = 0; group < STRIP_GROUPS; group++)
                    ones += partial[group][lane];
                column_pairs[lane] = strip * STRIP + lane < n ? ones * (ones - 1) / 2 : 0;
            }
            OMP(barrier)
            EACH_LANE (lane, 1) {
                int64_t sum = 0;
                for (int col = 0; col < STRIP; col++)
                    sum += column_pairs[col];
                strip_pairs[strip] = sum;
            }
        }
    }
    OMP(target update from(strip_pairs [0:strips]))
    *mutual = 0;
    for (size_t strip = 0; strip < strips; strip++)
        *mutual += strip_pairs[strip];
}
