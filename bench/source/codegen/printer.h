/* Prints IR by comparing it with the source's tree. Only the changed nodes are printed anew, so
 * macros, typedefs and comments survive. */
#ifndef PRINTER_H
#define PRINTER_H

#include "source/codegen/writer.h"
#include "source/ir/loop_nest.h"

typedef struct {
    const LoopNest *nest;
    const Target *target;
    Writer writer;
    const char *element_index;     /* the subscript of an expanded variable */
    const char *packed_subscripts; /* of a buffer on a CPU */
    const Node *unprintable;       /* the first changed node that a macro hides; or null */
} Printer;

Printer create_printer(const LoopNest *nest);

/* Returns the edits that turn the text of `node->origin` into `node`. */
GPtrArray *list_edits(Printer *printer, const Node *node);

const char *print_expression(Printer *printer, const Node *expression);

/* The same, in parentheses unless it is a primary expression. */
const char *print_operand(Printer *printer, const Node *expression);

/* Returns the name of a variable as the nest writes it, with any qualifier. */
const char *print_variable(Printer *printer, const Symbol *variable);

/* Returns the declarator of a variable, with `extents` after its name. */
const char *print_declarator(const Printer *printer, const Symbol *variable, const char *extents);

/* Writes a statement with its directives. */
void write_statement(Printer *printer, const Node *statement);

/* The same, but a block is written without its braces. */
void write_body(Printer *printer, const Node *body);

/* Returns the header of a NODE_FOR, from `for` to `)`. */
const char *print_loop_header(Printer *printer, const Node *statement);

/* Returns a name that goes with a loop, such as i_count. */
const char *name_loop_variable(const Printer *printer, const Loop *loop, const char *suffix);

/* Returns the value of an inner loop's index at which a tile's axis starts. */
const char *print_axis_origin(Printer *printer, const Tile *tile, const TileAxis *axis);

const char *print_tile_element(Printer *printer, const Tile *tile);

/* Returns a buffer's two subscripts, in the order in which neighbouring threads are adjacent. */
const char *print_buffer_subscripts(const Launch *launch, const char *row, const char *position);

#endif
