/* Every iteration adds 1 to one counter: plainly, atomically, and by a reduction. */
#include "lab.h"

enum { N = 1 << 22, ATTEMPTS = 8 };

static void plain(void *result) {
    int total[1] = {0};
    OB_EVERY_THREAD(map(tofrom : total))
    for (int i = 0; i < N; i++)
        *(volatile int *)total += 1;
    *(int *)result = total[0];
}

/* Delays one iteration between its load and its store. On a busy host, the threads of `plain` may
 * run one after another and lose no update. */
static void count_with_delay(void *result) {
    int total[1] = {0};
    OB_EVERY_THREAD(map(tofrom : total))
    for (int i = 0; i < N; i++) {
        int loaded = *(volatile int *)total;
        for (volatile int step = 0; i == 0 && step < DAWDLE; step++)
            continue;
        *(volatile int *)total = loaded + 1;
    }
    *(int *)result = total[0];
}

static void atomic(void *result) {
    int total = 0;
    OB_EVERY_THREAD(map(tofrom : total))
    for (int i = 0; i < N; i++) {
        OMP(atomic)
        total += 1;
    }
    *(int *)result = total;
}

static void reduction(void *result) {
    int total = 0;
    OB_EVERY_THREAD(reduction(+ : total))
    for (int i = 0; i < N; i++)
        total += 1;
    *(int *)result = total;
}

/* Times `count`, and then runs `recount` until an update is lost, at most ATTEMPTS times. */
static void report_lost_updates(const char *time_name, const char *loss_name, void (*count)(void *),
                                void (*recount)(void *)) {
    int total = N;
    ob_time(time_name, count, &total);
    for (int attempt = 0; attempt < ATTEMPTS && total == N; attempt++)
        recount(&total);
    ob_fact(loss_name, "%d", N - total);
}

EXPERIMENT {
    report_lost_updates("plain", "plain_lost", plain, count_with_delay);
    report_lost_updates("atomic", "atomic_lost", atomic, atomic);
    report_lost_updates("reduction", "reduction_lost", reduction, reduction);
    ob_fact("updates", "%d", N);
}
