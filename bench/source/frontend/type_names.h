/* Spells a type so that a new declaration is right in every build. */
#ifndef TYPE_NAMES_H
#define TYPE_NAMES_H

#include "source/ir/target.h"

/* Returns the variable's type without top-level qualifiers; for an array, that of its elements.
 * Returns null if no spelling is valid in every build. */
const char *spell_variable_type(const Target *target, const Symbol *variable);

/* The same for an array element. */
const char *spell_element_type(const Target *target, const Node *element);

/* Returns the text after an array variable's name, such as "[4][N]"; or "". */
const char *spell_array_extents(const Symbol *variable);

/* Returns the most bytes that a variable or an array element can have in a GPU build. */
int get_max_size(const Target *target, const Node *source);

#endif
