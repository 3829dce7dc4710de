/* Searches spaces of candidates, through any runner. */
#ifndef TUNING_H
#define TUNING_H

#include "plan/rounds.h"
#include "plan/search_space.h"

typedef struct {
    Point point;
    const Candidate *candidate;
    Row *row;
} Attempt;

/* One space, for one kernel or region at one size. */
typedef struct Tuning {
    Space space;
    double size;
    GPtrArray *attempts;
    GArray *unsuited;           /* the points that the runner did not admit */
    guint possible;             /* candidates in the whole space */
    double length_tolerance;    /* the slowdown within which shorter code is preferred; or 0 */
    const struct Tuning *rival; /* whose lead can end this search early; or null */
    const Row *original;        /* of the region, if there is a rival */

    const Attempt *winner;   /* null if no candidate is right */
    const Row *fresh;        /* the winner, in rounds that had no part in choosing it */
    const Attempt *simplest; /* of those that are tied with the winner, which it may be itself */
} Tuning;

Tuning *tuning_new(Space space, double size);

/* Takes the searches step by step together, so that each step's candidates are built and visited at
 * once. `adopt` is given each new row, with the schedule's context. */
void tuning_run(Schedule *schedule, const GPtrArray *tunings, bool exhaustive,
                void (*adopt)(void *context, Row *row));

/* The fastest attempt so far among the questions, or among the others; or null. */
const Attempt *tuning_fastest(const Tuning *tuning, bool question);

/* Returns the attempt that is left when `best` is replaced, again and again, by one with at least a
 * fifth fewer lines that is within the length tolerance of it. */
const Attempt *tuning_find_shortest(const Tuning *tuning, const Attempt *best);

#endif
