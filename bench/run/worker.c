#include "run/worker.h"

static const double start_up_s = 120;

static void start(Workers *workers, int slot) {
    workers->process[slot] = reply_start(LIST(workers->program));
    workers->ready[slot] = false;
}

Reply workers_open(Workers *workers, const char *program) {
    workers->program = program;
    start(workers, 0);
    workers->ready[0] = true;
    return reply_await(&workers->process[0], start_up_s);
}

double workers_start_ahead(Workers *workers, double free_memory) {
    const double bytes_each = 1e9, plenty = 30e9;
    workers->keeping = free_memory > plenty;
    for (int slot = 1; workers->keeping && slot < KEPT_ROUNDS; slot++)
        start(workers, slot);
    return workers->keeping ? KEPT_ROUNDS * bytes_each : 0;
}

/* Returns why the process did not start, or null. */
static const char *await_start(Workers *workers, int slot) {
    if (!workers->process[slot].pid || workers->ready[slot])
        return NULL;
    g_auto(Reply) reply = reply_await(&workers->process[slot], start_up_s);
    workers->ready[slot] = true;
    return reply.status == STATUS_OK ? NULL : reply.note;
}

/* A card that admits one process at a time refuses the others. */
void workers_settle(Workers *workers) {
    for (int slot = 0; slot < KEPT_ROUNDS; slot++)
        workers->keeping &= !await_start(workers, slot);
}

Process *worker_of(Workers *workers, int round) {
    int slot = MIN(round, KEPT_ROUNDS);
    if (workers->process[slot].pid)
        return &workers->process[slot];
    for (int other = 0; other < KEPT_ROUNDS && !workers->keeping; other++)
        process_stop(&workers->process[other], NULL);
    start(workers, slot);
    const char *problem = await_start(workers, slot);
    if (problem)
        die("the device no longer starts: %s. Finish the run with RESUME=1", problem);
    return &workers->process[slot];
}

void worker_release(Workers *workers, int round) {
    Process *process = &workers->process[MIN(round, KEPT_ROUNDS)];
    if (process->pid && workers->keeping && round < KEPT_ROUNDS) {
        g_auto(Reply) closed = worker_ask(process, start_up_s, "close");
    } else {
        process_stop(process, NULL);
    }
}

Reply worker_ask(Process *worker, double seconds, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *request = g_strdup_vprintf(format, values);
    va_end(values);
    dprintf(worker->input, "%s\n", request);
    return reply_await(worker, seconds);
}
