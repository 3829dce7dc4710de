/* Ranks a run's rows. */
#ifndef RANKING_H
#define RANKING_H

#include "results/row.h"

/* A variant, at the largest size that it finished. */
typedef struct {
    const Row *row;
    int rank; /* shared by those that cannot be told apart; 0 below the largest size of all */
    bool tied;
    double slowdown; /* against the fastest at that size */
} Place;

/* One kernel in one form on one kind of hardware. */
typedef struct {
    const char *title; /* "gemv (row-major)" */
    const char *hardware;
    GPtrArray *rows;   /* all, in the order of the file */
    GPtrArray *places; /* best first */
} Ranking;

GPtrArray *rankings_of(const GPtrArray *rows);

/* The variant's row at a size, if it is ok; else null. */
const Row *ranking_row_at(const Ranking *ranking, const char *variant, double size);

/* The directive to advise, by the rules of docs/method.md; or null. */
const Row *ranking_advised(const Ranking *ranking);

/* Why the order cannot be relied on; null if it can. */
const char *ranking_doubt(const Ranking *ranking);

#endif
