/* A kernel file in one of its forms, and what its serial compilation says of it. */
#ifndef KERNEL_H
#define KERNEL_H

#include "run/testbed.h"

/* The kernel at one size. */
typedef struct {
    double depth, inner; /* its deepest OFFLOAD; 1 if it has an INNER */
    const char *maps, *patterns;
    double outputs, doubles; /* arrays */
    double flops, bytes;
    double host_bytes; /* with what its reference needs */
} Description;

typedef struct {
    const char *name;
    const char *form; /* "" unless the kernel has several, such as layouts */
    Source source;
    GPtrArray *switches; /* of the form */

    /* Once it is open. */
    Unit *model;
    Description loops;
    GHashTable *descriptions; /* of the sizes that have been asked for */
    Arithmetic arithmetic;
    GPtrArray *targets; /* once tune has read its text */
} Kernel;

/* The kernel's compilations for the host, which make its reference. */
Unit *kernel_unit(const Testbed *testbed, const Kernel *kernel, UnitKind kind);
void kernel_add_units(const Testbed *testbed, const Kernel *kernel, GPtrArray *units);

/* Gives each macro of DEFINE its first value, which is the one that the reference has. */
void kernel_define(const Testbed *testbed, Kernel *kernel);

/* Builds and describes it. A kernel that cannot be measured is fatal. */
void kernel_open(const Testbed *testbed, Kernel *kernel);

Description kernel_describe(const Testbed *testbed, const Kernel *kernel, double size);

/* The place of the run's inputs among the kernel's patterns, as text. Another name is fatal. */
const char *kernel_pattern(const Testbed *testbed, const Kernel *kernel);

/* Null if the host, and the device once it is open, have the memory for a size. */
const char *kernel_memory_problem(const Testbed *testbed, const Kernel *kernel, double size);

/* Writes the right outputs for a size into a file. A failure's note can go into a row as it is. */
Reply kernel_reference(const Testbed *testbed, const Kernel *kernel, double size, const char *file);

#endif
