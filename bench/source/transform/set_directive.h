/* Replaces the directives that distribute the nest. Inner parallel loops become serial, unless the
 * step has an inner directive.
 *
 *   #pragma omp target teams distribute          #pragma omp target teams distribute \
 *   for (i = 0; i < m; i++)                          parallel for collapse(2) private(t)
 *   #pragma omp parallel for private(t)     =>   for (i = 0; i < m; i++)
 *       for (j = 0; j < n; j++)                      for (j = 0; j < n; j++)
 */
#ifndef SET_DIRECTIVE_H
#define SET_DIRECTIVE_H

#include "source/transform/step.h"

StepValidator validate_set_directive;
StepApplier apply_set_directive;

#endif
