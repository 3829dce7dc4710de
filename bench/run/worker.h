/* The processes of the runtime's runner. Each serves one round of the run: the survey of every
 * kernel, say, or every kernel's second round. No row is sampled twice in one process. */
#ifndef WORKER_H
#define WORKER_H

#include "run/reply.h"

enum { KEPT_ROUNDS = 7 };

typedef struct {
    const char *program;
    /* Most of a start on a GPU is waiting, which several can do at once; but each waiting process
     * holds some of the device's memory. With little of that, each round starts its own. */
    bool keeping;
    Process process[KEPT_ROUNDS + 1]; /* the last is for any later round */
    bool ready[KEPT_ROUNDS + 1];
} Workers;

/* Starts the survey's process, and returns its description of the device. */
Reply workers_open(Workers *workers, const char *program);

/* Starts the other rounds' processes, if the device has memory to spare, and returns how much of it
 * they take. They start beside whatever comes next, until workers_settle. */
double workers_start_ahead(Workers *workers, double free_memory);
void workers_settle(Workers *workers);

/* The running process of a round, from 0 for the survey. */
Process *worker_of(Workers *workers, int round);

/* Has the process free its arrays, or stops it. */
void worker_release(Workers *workers, int round);

/* Sends one line of bench/runtime/runner/main.c's requests. */
G_GNUC_PRINTF(3, 4) Reply worker_ask(Process *worker, double seconds, const char *format, ...);

#endif
