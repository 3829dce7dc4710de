/* Writes the iterations that one thread owns: a block of rows by columns of the mapped loops. */
#ifndef ELEMENT_LOOPS_H
#define ELEMENT_LOOPS_H

#include "source/codegen/printer.h"

/* How a path through the block treats the iterations that lie past the end of a loop. */
typedef enum {
    EDGE_NONE,    /* it has none */
    EDGE_SKIP,    /* they are skipped */
    EDGE_REPEAT,  /* they repeat the thread's first iteration, without its visible phases */
    EDGE_SHORTEN, /* the element loops end before them; only for SIMD lanes */
    EDGE_OVERLAP, /* it has none, but skips those that another team owns */
} EdgeMode;

/* Returns the test that the block lies inside the rectangle, and wholly outside the triangle. */
const char *print_block_outside_triangle(Printer *printer);

/* Returns the test that the block's last iteration, and so every one, lies inside the loops. */
const char *print_block_inside(Printer *printer);

/* With tiles, returns the test that another thread owns the current element; or, unless
 * `is_current`, the block's first. */
const char *print_owned_elsewhere(Printer *printer, bool is_current);

/* Declares the index of each axis along which a thread owns one iteration. */
void declare_single_indices(Printer *printer);

/* Declares the formulas that `uses` need, and first calls `declare_indices` with all that is used.
 */
typedef void IndexDeclarer(Printer *printer, const Node *uses, const void *context);
void declare_formulas(Printer *printer, const Node *uses, IndexDeclarer *declare_indices,
                      const void *context);

/* These write one statement of a jammed body, and all of them. */
void write_phase(Printer *printer, const Node *phase, EdgeMode edge);
void write_phases(Printer *printer, const Node *block, EdgeMode edge);

/* Writes a body that is not jammed, once for each iteration inside the loops. */
void write_unjammed_block(Printer *printer, const Node *body);

#endif
