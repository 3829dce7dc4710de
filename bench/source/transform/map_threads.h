/* Replaces the parallel loops by one loop over 32-bit thread numbers. Each thread owns a block of
 * rows by columns of iterations, which it computes from its number.
 *
 *   for (i = 0; i < m; i++)              for (thread = 0; thread < threads; thread++) {
 *       for (j = 0; j < n; j++)     =>       i = ..., j_first = ...;
 *           BODY                             for (u = 0; u < 4; u++) { j = j_first + u * 32; BODY }
 *                                        }
 */
#ifndef MAP_THREADS_H
#define MAP_THREADS_H

#include "source/transform/step.h"

StepValidator validate_map_threads;
StepApplier apply_map_threads;

#endif
