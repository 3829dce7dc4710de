/* Translates subscript expressions to polynomials, and lvalues to locations. */
#ifndef LOCATIONS_H
#define LOCATIONS_H

#include "source/dependence/effects.h"

/* Substitutes the definitions of local variables, and inlines functions that only return. */
const Polynomial *convert_to_polynomial(const Effects *effects, const Node *expression);

Location locate_lvalue(const Effects *effects, const Node *lvalue);

/* Returns the location that `pointer` points to. */
Location locate_pointee(const Effects *effects, const Node *pointer);

bool have_same_base(const Location *a, const Location *b);

#endif
