/* A user's program once it has been built, read and profiled. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include "results/row.h"
#include "run/profile.h"
#include "source/ir/target.h"

/* A construct that the program ran. */
typedef struct {
    const Site *site;
    const Target *target; /* null for one that only moves data, or whose text was not found */
    Row *row;             /* as the user wrote it */
    const char *fixed;    /* why tune leaves it as it is; or null */
    int reordered_types;  /* of ReorderedType, over all of its candidates */
    bool starts_idle;     /* its first call changes nothing, so a later one is replayed */
    bool has_untried_directives; /* that the cost model has ruled out */
} Construct;

typedef struct {
    const Project *project;
    Codebase *codebase;
    GPtrArray *sources; /* that the compiler was given */
    GPtrArray *files;   /* of SourceFile: one for each file of the project that was compiled */
    GPtrArray *targets;
    double build_s; /* that the original took to build */
    const char *flags;
    bool relaxed; /* the flags let the compiler reorder arithmetic */
    Profile profile;
    GPtrArray *constructs; /* the most costly first */
    GPtrArray *totals;     /* of RoundTotals */
} Program;

/* Builds the copy "original", and runs it. A program with no target region to measure is fatal. */
Program *program_open(const Project *project);

/* Returns the directive at `position`, which is FILE:LINE; or null. */
const Directive *program_find_directive(const Program *program, const char *position);

/* Runs it again, for another round of its constructs' rows and of its totals. */
void program_repeat(Program *program);

#endif
