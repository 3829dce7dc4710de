/* Reads a stored run of any format, given as its folder or as a CSV file. */
#ifndef LOAD_H
#define LOAD_H

#include "results/row.h"
#include "results/setup.h"

const char *load_path(const char *run);

/* Reads the key, status and time_s, and the columns in `more`; or all columns if that is null. */
GPtrArray *load_rows(const char *run, const char *more);

/* Gives the rows their samples and regions, from the files beside the CSV. */
void load_details(const char *run, const GPtrArray *rows);

/* For a program's run: gives the rows of its constructs their samples and identities, and returns
 * an array of RoundTotals. What a run lacks of these is derived from `rows` and `setup`. Returns
 * null if no row is a program's construct. */
GPtrArray *load_program_details(const char *run, const GPtrArray *rows, const Setup *setup);

/* The run.txt beside the CSV; no values if there is none. */
Setup load_setup(const char *run);

#endif
