/* Replaces an array that only passes a value within an iteration of a fused target by a variable.
 *
 *   t[i] = 3 * a[i];                =>   float t_new = 3 * a[i];
 *   b[i] = t[i] + a[i];                  b[i] = t_new + a[i];
 */
#ifndef CONTRACT_ARRAYS_H
#define CONTRACT_ARRAYS_H

#include "source/transform/step.h"

StepValidator validate_contract_arrays;
StepApplier apply_contract_arrays;

#endif
