/* One region, 16 bytes of each array in each load, and as many teams as cover the arrays. */
#include "../team.h"
#include "transform.h"

enum { LANES = 128, VECTORS = 2 /* that a lane has in flight */, BLOCK = 4 * VECTORS * LANES };

INLINE void transform_vectors(const float4 *a, const float4 *b, float4 *out) {
    float4 x[VECTORS], y[VECTORS];
    UNROLL(4)
    for (size_t v = 0; v < VECTORS; v++)
        x[v] = a[v * LANES], y[v] = b[v * LANES];
    UNROLL(4)
    for (size_t v = 0; v < VECTORS; v++)
        out[v * LANES] = (float4){ALL_STAGES(x[v][0], y[v][0]), ALL_STAGES(x[v][1], y[v][1]),
                                  ALL_STAGES(x[v][2], y[v][2]), ALL_STAGES(x[v][3], y[v][3])};
}

STEP {
    int teams = teams_for(CEIL_DIV(n, BLOCK));
    OMP(target teams num_teams(teams) thread_limit(THREADS_FOR(LANES)))
    OMP(parallel)
    EACH_TEAM_ITEM (block, CEIL_DIV(n, BLOCK)) {
        size_t first = block * BLOCK;
        EACH_LANE (lane, LANES) {
            OBSERVE();
            if (first + BLOCK <= n) {
                transform_vectors((const float4 *)(a + first) + lane,
                                  (const float4 *)(b + first) + lane,
                                  (float4 *)(out + first) + lane);
            } else {
                UNROLL(1)
                for (size_t i = first + lane; i < n; i += LANES)
                    out[i] = ALL_STAGES(a[i], b[i]);
            }
        }
    }
}
