/* Writes the phases of a team that shares inner loops. Each is a `parallel for`: an element loop
 * has a thread for each of the team's iterations, and a shared loop has several. `digits` is the
 * array of TeamDigit. */
#ifndef SHARED_PHASES_H
#define SHARED_PHASES_H

#include "source/codegen/printer.h"

/* What the threads of a shared loop run through. */
typedef enum {
    SHARE_ITERATIONS, /* all of its iterations */
    SHARE_CHUNK,      /* those of the team's chunk */
    SHARE_TOTALS,     /* the totals of all chunks */
} SharedRange;

void write_row_loop(Printer *printer, const Node *phase, const GPtrArray *digits);
void write_shared_loop(Printer *printer, const Node *phase, const GPtrArray *digits,
                       SharedRange range);
void write_sliced_loop(Printer *printer, const Node *phase, const GPtrArray *digits);

/* Stores the totals of the team's chunk of the shared loop `phase`. */
void write_chunk_totals(Printer *printer, const Node *phase, const GPtrArray *digits);

/* Returns the name of the array of the totals for a NODE_PARTIAL. */
const char *name_totals(const Printer *printer, const Node *partial);

#endif
