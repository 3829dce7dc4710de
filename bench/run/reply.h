/* What the runtime's programs say: lines of "name value" that end in a status. */
#ifndef REPLY_H
#define REPLY_H

#include "base/process.h"
#include "results/row.h"

typedef struct {
    Status status;
    const char *note;
    GPtrArray *lines;
    const char *log; /* its other output, if the program has been stopped */
} Reply;

void reply_free(Reply *reply);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reply, reply_free)

Process reply_start(const char *const *argv);

/* A program that fails is stopped; one that dies or is late is `crashed` or `timeout`. */
Reply reply_await(Process *process, double seconds);

/* Starts a program, and returns its one reply. */
Reply reply_of(const char *const *argv, double seconds);

#endif
