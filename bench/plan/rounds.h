/* Decides which rows are visited when.
 *
 * A round is one fresh process that visits rows size by size, in shuffled order. The first is a
 * survey, which gives each row its status. Further rounds go where they can change the ranking. */
#ifndef ROUNDS_H
#define ROUNDS_H

#include "run/runner.h"

enum { LEAST_ROUNDS = 3, MOST_ROUNDS = 5 };

typedef struct {
    Runner *runner;
    GPtrArray *entries;
    GRand *random;
    bool surveying;
    bool ranking_only; /* a clear loser needs no interval */

    /* For a search whose steps are dear. */
    int finalists;      /* how many of its candidates have rounds; 0 for all */
    double search_ends; /* by now(): no step but the first is planned to end after this */
    double rounds_end;  /* after this, a row has only the two rounds that an interval needs */

    /* The share of a search's steps that have begun; 0 outside a search. */
    double planned_share;

    /* Called after each visit; `size_done` when the round has been through that size. */
    void (*listener)(void *context, const Row *row, bool size_done);
    void *context;
} Schedule;

Schedule schedule_new(Runner *runner, guint32 seed);

/* The row may have been measured in part or in whole before. */
void schedule_add(Schedule *schedule, const Candidate *candidate, Row *row);

void schedule_retire(Schedule *schedule, const Row *row);
bool schedule_retired(const Schedule *schedule, const Row *row);

/* Surveys the rows that have no status. Calls with no round between them share one process. */
void schedule_survey(Schedule *schedule);

/* One round of the rows that want another. Returns false, having done nothing, if none does. */
bool schedule_round(Schedule *schedule);

/* How many rounds a row should have, given what is known now. */
int schedule_rounds_wanted(const Schedule *schedule, const Row *row);

#endif
