/* Clang maps a region's variables in the order of their first use, and `target data` in that of its
 * clauses. If two of them alias, that order decides what is transferred, so a kernel keeps it. */
#ifndef MAP_ORDER_H
#define MAP_ORDER_H

#include "source/codegen/printer.h"

/* Writes a statement that uses the source's pointers and aggregates in their order, if it matters.
 */
void write_map_order(Printer *printer);

/* Returns the nest's `map` clauses in that order, each after a space. */
const char *print_ordered_maps(Printer *printer);

#endif
