/* A kernel file's regions as text, and the file with other code in their places. */
#ifndef KERNEL_SOURCE_H
#define KERNEL_SOURCE_H

#include "run/kernel.h"
#include "run/runner.h"

/* Why the kernel's text cannot be read here; or null. */
const char *kernel_source_problem(const Testbed *testbed);

void kernel_source_add_units(const Testbed *testbed, const Kernel *kernel,
                             const Candidate *candidate, GPtrArray *units);

/* The targets of its own file, with a candidate's macros. None if there is a problem, or the
 * candidate has another source. */
const GPtrArray *kernel_source_targets(const Testbed *testbed, const Kernel *kernel,
                                       const Candidate *candidate);

/* Whether the compiler's name for a region stands for the target. */
bool kernel_source_is_region(const Target *target, const Region *region);

/* Gives a region of a variant the code and the traits of its target, if it has one. */
void kernel_source_annotate(Region *region, const GPtrArray *targets, const Unit *unit, bool gpu);

/* Returns the target as a candidate rewrites it; or null, also if that needs an assumption that the
 * user has not granted. */
const Rewrite *kernel_source_rewrite(const Testbed *testbed, const Target *target,
                                     const Candidate *candidate);

/* The target with the directives that the compiler got for a variant. */
Rewrite *kernel_source_as_built(const Target *target, const Unit *unit);

/* `rewrites` has one for each target, or null. The text to measure keeps the numbers of its lines;
 * the one to save is for people, and needs nothing from the shipped kernel's folder. */
const char *kernel_source_to_measure(const GPtrArray *targets, const GPtrArray *rewrites);
const char *kernel_source_to_save(const Kernel *kernel, const GPtrArray *targets,
                                  const GPtrArray *rewrites);

#endif
