/* Writes the kernel of a nest whose loops are mapped to threads. */
#ifndef LAUNCH_H
#define LAUNCH_H

#include "source/codegen/printer.h"

/* A digit of a team's number: which share of a mapped loop the team takes. */
typedef struct {
    const Loop *loop;
    const char *count; /* the variable for the number of shares */
} TeamDigit;

/* Declares the trip counts and the numbers of shares. Returns an array of TeamDigit, least
 * significant first: the columns, the rows, and then the other loops. */
GPtrArray *declare_team_digits(Printer *printer);

const char *print_digit_product(const GPtrArray *digits);

/* Returns the digit at `position` of `number`. */
const char *print_digit(const GPtrArray *digits, guint position, const char *number);

/* Declares the index of a mapped loop that is not an axis, if the body uses it. */
void declare_outer_index(Printer *printer, const Loop *loop, const char *iteration);

/* Writes the outermost directive with `leaves` and `clauses`. Returns the text of what it wrote. */
const char *write_outer_directive(Printer *printer, int leaves, const char *clauses);

/* Writes a directive inside a team, with a private clause for the nest's outer variables. */
void write_team_directive(Printer *printer, int leaves);

/* Opens a `target data` block with the nest's maps, which keeps its arrays on the device across
 * kernels. `further_maps` is empty or starts with a space. Returns false if there are no maps. */
bool open_data_region(Printer *printer, const char *further_maps);

/* Writes all kernels of the printer's nest, and returns the directives of the nest's own. */
const char *write_kernels(Printer *printer);

/* Each writes one kind of kernel, and returns its directives joined by semicolons. */
const char *write_thread_kernel(Printer *printer);
const char *write_tiled_kernel(Printer *printer);
const char *write_shared_loop_kernel(Printer *printer);

#endif
