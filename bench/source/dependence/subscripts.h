/* The dependence test for two accesses with the same base. */
#ifndef SUBSCRIPTS_H
#define SUBSCRIPTS_H

#include "source/dependence/effects.h"

typedef enum {
    DEPENDENCE_NONE,
    DEPENDENCE_UNKNOWN,  /* a subscript is not affine, even after delinearization */
    DEPENDENCE_POSSIBLE, /* for some values of the parameters */
    DEPENDENCE_CERTAIN,  /* between neighbouring iterations, whatever the parameters are */
} DependenceKind;

/* Tests whether `a` and `b` touch one element in different iterations of the loop at `level` of
 * `a->loops`, within one iteration of the loops around it. For DEPENDENCE_NONE, the guards on which
 * the result rests are added to `preconditions`. */
DependenceKind test_subscripts(const Target *target, const Effects *effects, const Access *a,
                               const Access *b, guint level, Preconditions *preconditions);

#endif
