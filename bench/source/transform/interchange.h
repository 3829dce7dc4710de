/* Moves one loop of the parallel nest to another level, in place.
 *
 *   for (j = 0; j < n; j++)              for (i = 0; i < m; i++)
 *       for (i = 0; i < m; i++)     =>       for (j = 0; j < n; j++)
 *           a[i * n + j] = 0;                    a[i * n + j] = 0;
 */
#ifndef INTERCHANGE_H
#define INTERCHANGE_H

#include "source/transform/step.h"

StepValidator validate_interchange;
StepApplier apply_interchange;

#endif
