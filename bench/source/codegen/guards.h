/* Prints preconditions as conditions of `if` and of #if. */
#ifndef GUARDS_H
#define GUARDS_H

#include "source/codegen/printer.h"

/* Returns the distinct tests whose conjunction is the nest's run-time guard. */
GPtrArray *list_guard_tests(Printer *printer);

/* Returns whether a test converts a pointer to uintptr_t. */
bool compares_addresses(const Preconditions *preconditions);

/* Returns the distinct tests of an #if at `offset` in the target's file. A conditional whose active
 * branch contains that offset needs none. */
GPtrArray *list_pin_tests(const LoopNest *nest, guint offset);

/* Returns the sentence with which a hunk states its assumptions. */
const char *describe_assumption_comment(const Preconditions *preconditions);

#endif
