/* Turns a function's syntax tree, as the reader printed it, into the IR. */
#ifndef TREE_BUILDER_H
#define TREE_BUILDER_H

#include "source/ir/unit.h"

/* Modifies `function` in place: wraps expression statements, removes parentheses, decides which
 * spans are exact, names constants, attaches directives and recognizes canonical loops. The `name`
 * of each literal must be the macro in whose definition it is spelled, or null. */
void build_function(const TranslationUnit *unit, Node *function);

#endif
