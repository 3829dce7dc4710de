/* Words a ranking: the cells of its table, and its answer. The terminal and the page show both. */
#ifndef ANSWER_H
#define ANSWER_H

#include "analysis/ranking.h"

/* One sentence of the answer, and perhaps code to copy. */
typedef struct {
    const char *sentence, *code;
} Finding;

/* The best directive first. */
GPtrArray *answer_findings(const Ranking *ranking);

/* A cause with its evidence and its cure, as sentences. */
const char *answer_cause(const char *subject, Cause cause, const char *why, const char *cure);

/* Each cause in the ranking once, that of the advised directive first. */
GPtrArray *answer_causes(const Ranking *ranking);

/* What must be said of the device that a run's rankings are from; or null. */
const char *answer_device_note(const GPtrArray *rankings);

/* What a reader must know before relying on a row; null if nothing. */
const char *answer_caveat(const Row *row);

enum { ANSWER_COLUMNS = 10 };
extern const char *const answer_headings[ANSWER_COLUMNS];

/* " at size 1024", for a ranking's heading; and the heading of the places that have no rank. */
const char *answer_size(const Ranking *ranking);
extern const char *const answer_apart;

/* The cells of a place, under those headings. */
void answer_cells(const Place *place, const char *cells[ANSWER_COLUMNS]);

#endif
