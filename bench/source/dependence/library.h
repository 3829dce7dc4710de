/* What is known about library functions, by name. */
#ifndef LIBRARY_H
#define LIBRARY_H

#include "source/ir/node.h"

typedef enum {
    FUNCTION_UNKNOWN,
    FUNCTION_PURE,
    FUNCTION_TRANSCENDENTAL, /* pure, and takes tens of instructions */
    FUNCTION_THREAD_QUERY,   /* depends on the numbers of teams and threads */
} LibraryFunctionKind;

/* Returns whether a function of this name depends on the numbers of teams and threads. */
bool is_thread_query(const char *name);

/* `function` may be null. */
LibraryFunctionKind classify_function(const Symbol *function);

/* Returns OPERATOR_MINIMUM or OPERATOR_MAXIMUM for such a function; else OPERATOR_NONE. */
Operator get_extremum_operator(const Symbol *function);

/* Returns whether `function` returns memory that overlaps no other. */
bool is_allocator(const Symbol *function);

/* Returns whether a library function accesses only what its arguments point to, keeps none of them,
 * and calls no code of the program. */
bool is_self_contained(const Symbol *function);

/* Returns whether such a function only reads through its argument at `index`. */
bool reads_argument_only(const Symbol *function, guint index);

/* Returns whether `function` releases such memory. */
bool is_deallocator(const Symbol *function);

#endif
