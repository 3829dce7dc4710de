/* Tables and answers as plain text. */
#ifndef TERMINAL_H
#define TERMINAL_H

#include "base/text.h"

/* Prints cells, given row after row, in aligned columns. `align` has an l or an r for each column.
 * A column with nothing under its heading is left out, and the last is cut at 120 characters. */
void terminal_table(const GPtrArray *cells, const char *align);

/* An indented paragraph, broken between words. Spaces at its start indent it further. */
void terminal_say(const char *paragraph);

void terminal_print_code(const char *lines);

/* Each cause for which rows are not ok, once, with those rows. */
void terminal_print_unfinished(const GPtrArray *rows);

/* Each kernel's ranked table, what did not finish, and the answer. */
void terminal_print(const GPtrArray *rows);

/* Says why the run fails, and returns whether it does. In a `whole` run, and not in a part of one,
 * each kernel needs a row that is ok. */
bool terminal_print_failures(const GPtrArray *rows, bool whole);

#endif
