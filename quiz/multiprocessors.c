/* Which multiprocessor runs each thread, and how throughput grows with the teams. */
#include "lab.h"

enum { TEAMS = 4096, THREADS = 128, MOST_UNITS = 1024 };

static int multiprocessor(void) {
    int id = 0;
#if defined(__NVPTX__)
    __asm__ volatile("mov.u32 %0, %%smid;" : "=r"(id));
#endif
    return id;
}

static float *out;

static void fixed_work(void *context) {
    int teams = *(int *)context;
    float *to = out;
    OMP(target teams distribute parallel for num_teams(teams) thread_limit(THREADS)
            is_device_ptr(to))
    for (int i = 0; i < TEAMS * THREADS; i++)
        to[i] = churn(to[i], 1000);
}

EXPERIMENT {
    static int where[TEAMS][THREADS];
    OMP(target teams distribute num_teams(TEAMS) thread_limit(THREADS) map(from : where))
    for (int team = 0; team < TEAMS; team++) {
        OMP(parallel for)
        for (int thread = 0; thread < THREADS; thread++)
            where[team][thread] = multiprocessor();
    }
    bool seen[MOST_UNITS] = {0};
    int used = 0, strays = 0;
    for (int team = 0; team < TEAMS; team++) {
        used += !seen[where[team][0]];
        seen[where[team][0]] = true;
        for (int thread = 0; thread < THREADS; thread++)
            strays += where[team][thread] != where[team][0];
    }
    ob_fact("teams", "%d", TEAMS);
    ob_fact("used", "%d", used);
    ob_fact("strays", "%d", strays);

    out = device_ones((size_t)TEAMS * THREADS);
    ob_time("one_team", fixed_work, &(int){1});
    ob_time("one_each", fixed_work, &used);
    ob_time("all_teams", fixed_work, &(int){TEAMS});
}
