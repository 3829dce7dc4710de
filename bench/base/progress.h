/* The work's progress, on standard error: one line that changes, or plain lines when piped. */
#ifndef PROGRESS_H
#define PROGRESS_H

#include <stdbool.h>

typedef struct {
    unsigned done, total;
    double start;
    double known_share; /* of the work that `total` counts; 0 for all of it */
    double deadline;    /* by which the work is cut short; or 0 */
} Progress;

Progress progress_start(unsigned total);

/* Counts one step. When piped, a step that is not `notable` prints only now and then. */
void progress_step(Progress *progress, const char *what, bool notable);

void progress_end(void);

#endif
