/* Prints a loop's trip count and the values of its index. */
#ifndef LOOP_BOUNDS_H
#define LOOP_BOUNDS_H

#include "source/codegen/printer.h"

/* Returns the loop's start as an operand, converted as the loop's own initialization does. */
const char *print_loop_start(Printer *printer, const Loop *loop);

/* Returns `addend` plus the distance between the loop's bounds. `addend` may be empty. */
const char *print_loop_distance(Printer *printer, const Loop *loop, const char *addend);

/* Returns the test of whether the loop has any iteration. */
const char *print_loop_runs(Printer *printer, const Loop *loop);

/* Declares the trip count of a loop that has iterations, and returns the variable's name. */
const char *declare_trip_count(Printer *printer, const Loop *loop);

/* Returns the index in iteration `iteration`, which counts from 0. */
const char *print_index_value(Printer *printer, const Loop *loop, const char *iteration);

/* Returns the index `offset` iterations after the value `start`. `offset` may be empty. */
const char *print_offset_index(Printer *printer, const Loop *loop, const char *start,
                               const char *offset);

/* Opens a block, and in it the loop over the whole slices of `loop`. */
void open_slice_loop(Printer *printer, const Loop *loop);

/* Opens the loop over the iterations of one slice, and declares the index. */
void open_trip_loop(Printer *printer, const Loop *loop);

/* Closes the loop over the slices, and opens the loop over the remaining iterations. */
void open_remainder_loop(Printer *printer, const Loop *loop);

/* Returns the triangle's moving bound for a value of the first index. */
const char *print_triangle_bound(Printer *printer, const char *outer_index);

/* Returns the test that the iteration with these values of the first and the second index lies
 * outside the target's triangle. */
const char *print_outside_triangle(Printer *printer, const char *const indices[2]);

/* Declares the index, `offset` iterations after the value `start`. `offset` may be empty. */
void declare_index(Printer *printer, const Loop *loop, const char *start, const char *offset);

#endif
