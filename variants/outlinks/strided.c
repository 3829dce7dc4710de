/* The classic kernel: of T threads in all, each takes every T-th row. */
#include "../team.h"
#include "outlinks.h"

#define ARRAYS LINKS
#define FLOPS PAIRWISE_FLOPS

#ifndef TEAM_SIZE
#define TEAM_SIZE 192
#endif
#ifndef TEAMS
#define TEAMS 4
#endif

STEP {
    int64_t total = 0;
    OMP(target teams distribute parallel for num_teams(TEAMS)
            thread_limit(THREADS_FOR(TEAM_SIZE)) dist_schedule(static, TEAM_SIZE) TOTAL_CLAUSE)
    for (size_t thread = 0; thread < (size_t)TEAMS * TEAM_SIZE; thread++) {
        int64_t sum = 0;
#ifdef ONE_ROW_EACH /* right only while there are no more rows than threads */
        size_t i = thread;
#else
        for (size_t i = thread; i < n; i += (size_t)TEAMS * TEAM_SIZE)
#endif
        for (size_t j = i + 1; j < n; j++) {
            OBSERVE();
            sum += shared_with(matrix, n, i, j);
        }
        ADD_TO_TOTAL(sum);
    }
    *mutual = total;
}
