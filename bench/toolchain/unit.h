/* A source with its switches, and what is built from them. mk/program.mk has the rules. */
#ifndef UNIT_H
#define UNIT_H

#include "toolchain/toolchain.h"

typedef enum {
    UNIT_RUNTIME,
    UNIT_PROBE,
    UNIT_SYNTAX,
    UNIT_MODEL,
    UNIT_ROUNDING,
    UNIT_RACE,
    UNIT_VARIANT,
    UNIT_EXPERIMENT,
} UnitKind;

typedef struct {
    const char *path; /* a shipped source's is relative to offbench's home */
    bool own;         /* the user's */
    const char *code; /* that is compiled in the file's place; or null */
} Source;

/* A `#pragma omp` as the compiler got it. */
typedef struct {
    const char *file; /* without its folder */
    int line;
    const char *words;
} Pragma;

typedef struct {
    UnitKind kind;
    Source source;
    const char *name;   /* from its recipe alone, which is how a pack knows it */
    const char *folder; /* within the toolchain's */
    const char *code, *variables;

    /* Once it has been built. */
    bool tried;
    const char *error;    /* the compiler's first, or null */
    const char *log;      /* all that the compiler said, with the user's own file names */
    GHashTable *products; /* held open, so that nothing can change or delete them */
    const char *flags;
    const char *remarks; /* what the compiler said of the timed code */
    GPtrArray *pragmas;
    GPtrArray *inputs; /* of Input: every file that the compiler read */
} Unit;

/* A switch is NAME or NAME=VALUE. FLAGS, CUDA, SOURCE, LIMIT and UNOBSERVED steer offbench and the
 * build; the others become macros. Equal recipes give one unit. */
Unit *unit_for(const Toolchain *toolchain, UnitKind kind, Source source, const GPtrArray *switches);

/* A unit of offbench's own, with no switches. */
Unit *unit_shipped(const Toolchain *toolchain, UnitKind kind, const char *path);

/* The value of a switch: "" for a bare name, null if it is not there. */
const char *unit_switch(const GPtrArray *switches, const char *name);

/* Whether a switch changes the source or its flags, and not only its directive or its shape. */
bool unit_switch_is_source(const char *entry);

/* The word that names the unit's goal in mk/program.mk. */
const char *unit_goal(const Unit *unit);

/* A path for one of the built files, such as "timed.so"; null if it was not made. */
const char *unit_product(const Unit *unit, const char *name);

/* The directives that shape its loops, joined by semicolons. */
const char *unit_directives(const Unit *unit);

#endif
