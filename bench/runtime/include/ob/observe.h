/* Marks which teams and threads run iterations. The host and the device each have marks of their
 * own, so they also show where a region ran. */
#ifndef OB_OBSERVE_H
#define OB_OBSERVE_H

#include <omp.h>

/* The threads' marks come first, then the teams'. The last mark of each stands for every number
 * that does not fit. */
enum {
    OB_MAX_THREADS = 4095,
    OB_MAX_TEAMS = 1 << 22,
    OB_TEAM_MARKS = OB_MAX_THREADS + 1,
    OB_MARKS = OB_TEAM_MARKS + OB_MAX_TEAMS + 1
};

/* Says that the step has reached an OFFLOAD, whose region must be the next to start. */
void ob_expect_region(int line);

#ifdef OB_OBSERVED

#pragma omp declare target
unsigned char *ob_marks;

static inline void ob_observe(int team, int thread) {
    unsigned char *marks[] = {
        &ob_marks[OB_TEAM_MARKS + (team < OB_MAX_TEAMS ? team : OB_MAX_TEAMS)],
        &ob_marks[thread < OB_MAX_THREADS ? thread : OB_MAX_THREADS]};
    /* Testing first keeps the line from bouncing between cores. */
    if (!*marks[0])
        *marks[0] = 1;
    if (!*marks[1])
        *marks[1] = 1;
}

static inline void ob_observe_caller(const char *unused) {
    (void)unused;
    ob_observe(omp_get_team_num(), omp_get_thread_num());
}
#pragma omp end declare target

static void ob_observe_into(unsigned char *on_host, unsigned char *on_device) {
    ob_marks = on_device;
#pragma omp target update to(ob_marks)
    ob_marks = on_host;
}

#endif

#endif
