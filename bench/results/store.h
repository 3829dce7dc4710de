/* Writes a run's folder: results.csv, samples.csv, regions.csv and run.txt; and for a program,
 * constructs.csv and totals.csv. */
#ifndef STORE_H
#define STORE_H

#include "results/row.h"
#include "results/setup.h"

#define STORE_RUN_FILES \
    "results.csv samples.csv regions.csv transfers.csv constructs.csv totals.csv run.txt " \
    "tune.patch unverified.patch " \
    "withdrawn.patch directives.patch directives-unverified.patch directives-withdrawn.patch"
#define STORE_QUIZ_FILES "quiz.csv quiz.md"

/* Refuses, before any work is done, a folder that already holds one of `files`. */
void store_require_new(const char *folder, const char *files);

/* Creates the folder that was chosen, or else a new one under results/ that `latest` links to. */
const char *store_folder(const char *chosen);

/* The folder that was chosen, or else results/latest. */
const char *store_existing(const char *chosen);
/* A path that leads through results/latest, as one that a new run will not move. */
const char *store_pin(const char *path);

typedef struct {
    const char *folder;
    Setup setup;
    GPtrArray *rows; /* in the order of the file; one with no status yet is left out of it */
    GHashTable *keys;
    const GPtrArray *totals; /* of RoundTotals; may be null */
} Store;

/* Starts a run, or with `resume` continues one that had this set-up. */
Store store_open(const char *folder, const Setup *setup, bool resume);

/* Adds a row, unless the run has one with its key already. Returns the run's own. */
Row *store_adopt(Store *store, Row *row);

/* Each file is replaced whole, so a kill or a full disk leaves the rows of the last save. */
void store_save(const Store *store);

/* Saves, and records that the run is complete. */
void store_finish(Store *store);

/* Rows alone, as a results.csv under any name. */
void store_write_rows(const char *path, const GPtrArray *rows);

#endif
