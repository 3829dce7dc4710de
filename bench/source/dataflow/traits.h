/* Finds what a region's source shows about its speed. */
#ifndef SOURCE_TRAITS_H
#define SOURCE_TRAITS_H

#include "results/traits.h"
#include "source/ir/target.h"

/* `directives` are those that the target was built with, joined by semicolons. On a GPU,
 * neighbouring accesses are those of neighbouring threads; on a CPU, those of one thread's next
 * iteration. */
const Traits *find_traits(const Target *target, const char *directives, bool is_gpu);

#endif
