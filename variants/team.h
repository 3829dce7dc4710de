/* For tuned kernels whose threads cooperate, in standard OpenMP.
 *
 * A team is written as a fixed number of lanes. A GPU gives each lane a thread; a device that gives
 * fewer threads runs several lanes on each, so the code is right for any thread count. An array
 * declared between `teams` and `parallel` is shared by the team, and a GPU keeps it on chip. */
#ifndef TEAM_H
#define TEAM_H

#include "offbench.h"

/* Four values that move as one 16-byte load or store. */
typedef float float4 __attribute__((vector_size(16), may_alias));
typedef int int4 __attribute__((vector_size(16), may_alias));

#ifdef __clang__
#define UNROLL(count) OB_PRAGMA(unroll count)
#else
#define UNROLL(count) OB_PRAGMA(GCC unroll count)
#endif
#define INLINE static inline __attribute__((always_inline))

/* A GPU wants a team for each item, and a CPU a team of one thread for each core. */
#ifdef OB_GPU
#define THREADS_FOR(lanes) lanes
#else
#ifndef CPU_TEAM_THREADS
#define CPU_TEAM_THREADS 1
#endif
#define THREADS_FOR(lanes) CPU_TEAM_THREADS
#endif

static inline int teams_for(size_t items) {
#ifdef OB_GPU
    size_t most = INT_MAX;
#else
    size_t most = omp_get_num_procs();
#endif
    return (int)(items < 1 ? 1 : items < most ? items : most);
}

#define EACH_TEAM_ITEM(item, count) \
    for (size_t item = omp_get_team_num(); item < (count); item += omp_get_num_teams())
#define EACH_LANE(lane, count) \
    for (int lane = omp_get_thread_num(); lane < (count); lane += omp_get_num_threads())

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))
#define ROUND_UP(a, b) (CEIL_DIV(a, b) * (b))

/* Elements at .. at + 3 of a row of n, with zeros past its end. Rows of an n x n matrix are
 * aligned for one wide load only when n is a multiple of 4. */
#define DEFINE_LOAD4(name, vector, type) \
    INLINE vector name(const type *row, size_t at, size_t n, bool aligned) { \
        if (aligned) \
            return at < n ? *(const vector *)(row + at) : (vector){0}; \
        return (vector){at < n ? row[at] : 0, at + 1 < n ? row[at + 1] : 0, \
                        at + 2 < n ? row[at + 2] : 0, at + 3 < n ? row[at + 3] : 0}; \
    }
DEFINE_LOAD4(load_float4, float4, float)
DEFINE_LOAD4(load_int4, int4, int)

#endif
