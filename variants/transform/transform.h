/* out = sqrt(log(sin(a) + cos(b))) over n floats. The job needs two reads and one write for each
 * element however many stages a variant makes of it, and a call counts as one operation. */
#ifndef TRANSFORM_H
#define TRANSFORM_H

#include "../offbench.h"

#define ARRAYS IN(float, a, n) IN(float, b, n) OUT(float, out, n)
#define FLOPS (5.0 * n)
#define TOLERANCE 2e-6

/* Macros, so that a loop's body holds the same calls as one written by hand. */
#define STAGE_1(a, b) (sinf(a) + cosf(b))
#define STAGE_2(x) logf(x)
#define STAGE_3(x) sqrtf(x)
#define ALL_STAGES(a, b) STAGE_3(STAGE_2(STAGE_1(a, b)))

#endif
