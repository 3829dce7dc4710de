/* Each team looks values up in a table of its own: straight from global memory, or after copying it
 * into the team's shared memory. */
#include "../variants/team.h"
#include "lab.h"

enum { TEAMS = 4096, LANES = 256, ENTRIES = 4096, OFTEN = 1024, RARELY = 1 };

static float *tables, *out;

INLINE float look_up(const float *table, unsigned seed, int lookups) {
    float sum = 0;
    for (int i = 0; i < lookups; i++) {
        seed = seed * 1664525 + 1013904223;
        sum += table[(seed >> 16) % ENTRIES];
    }
    return sum;
}

static void from_global(void *context) {
    int lookups = *(int *)context;
    float *all = tables, *to = out;
    OMP(target teams num_teams(TEAMS) thread_limit(LANES) is_device_ptr(all, to))
    OMP(parallel)
    EACH_TEAM_ITEM (team, TEAMS)
        EACH_LANE (lane, LANES)
            to[team * LANES + lane] = look_up(all + team * ENTRIES, lane, lookups);
}

static void from_shared(void *context) {
    int lookups = *(int *)context;
    float *all = tables, *to = out;
    OMP(target teams num_teams(TEAMS) thread_limit(LANES) is_device_ptr(all, to))
    {
        float table[ENTRIES];
        OMP(parallel)
        EACH_TEAM_ITEM (team, TEAMS) {
            EACH_LANE (i, ENTRIES)
                table[i] = all[team * ENTRIES + i];
            OMP(barrier)
            EACH_LANE (lane, LANES)
                to[team * LANES + lane] = look_up(table, lane, lookups);
            OMP(barrier)
        }
    }
}

EXPERIMENT {
    tables = device_ones((size_t)TEAMS * ENTRIES);
    out = device_ones((size_t)TEAMS * LANES);
    ob_time("often_global", from_global, &(int){OFTEN});
    ob_time("often_shared", from_shared, &(int){OFTEN});
    ob_time("rarely_global", from_global, &(int){RARELY});
    ob_time("rarely_shared", from_shared, &(int){RARELY});
    ob_fact("often", "%g", (double)OFTEN * LANES / ENTRIES);
    ob_fact("rarely", "%g", (double)RARELY * LANES / ENTRIES);
}
