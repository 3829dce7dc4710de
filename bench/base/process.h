/* Other processes. None outlives offbench, however offbench ends. */
#ifndef PROCESS_H
#define PROCESS_H

#include "base/text.h"

/* Seconds, for deadlines. */
double now(void);

/* The cores that this process may run on. */
int process_cores(void);

/* Takes a lock that all users of this host share, and returns the descriptor that holds it.
 * `waiting` is printed if another process has it. */
int process_lock(const char *name, const char *waiting);

typedef struct {
    GPid pid; /* also its process group; 0 when it is not running */
    int input, channel, log;
    GString *unread;
} Process;

/* Starts a process in `folder`, which may be null. It talks to offbench on the descriptor
 * `channel`; its other output is kept as a log. */
Process process_start(const char *const *argv, const char *folder, int channel);

/* The next line from the channel; null at its end or at the deadline. */
const char *process_line(Process *process, double deadline);

/* Kills what is left of the process, and returns its log. */
const char *process_stop(Process *process, int *wait_status);

/* How a process ended, with the most telling line of its log. */
const char *process_fate(int wait_status, const char *log);

typedef struct {
    bool ok;
    const char *output, *errors;
} Finished;

/* Runs a tool to its end. */
Finished process_run(const char *const *argv, const char *folder);

/* A new temporary folder, which does not outlive offbench either. There can be one. */
const char *process_scratch(void);

#endif
