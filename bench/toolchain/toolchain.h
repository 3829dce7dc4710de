/* The compiler and device that programs are built for. scripts/toolchain.sh does the finding. */
#ifndef TOOLCHAIN_H
#define TOOLCHAIN_H

#include "base/fields.h"
#include "base/settings.h"

typedef struct {
    const char *device, *compiler, *offload, *cuda_tools;
    const char *cc, *cflags; /* with absolute paths */
    const char *features;    /* words such as gpu, nvidia and clang */
    const char *runtime;     /* the folder of the OpenMP libraries */
    const char *folder;      /* of what is built */
    const char *checking;    /* the link of the chain at which the script stopped */
    const char *notice;      /* what the user should know of the choice of device; or "" */
    const char *problem;     /* null when the toolchain works; else the cause and its cure */
    bool prebuilt;           /* by make dist: there is no compiler to call */
} Toolchain;

/* What scripts/toolchain.sh reports, and a pack remembers. */
extern const Field toolchain_fields[];

/* Also sets the environment that the toolchain's programs need. */
Toolchain toolchain_find(const Settings *settings);

/* The same, but a problem is fatal. */
Toolchain toolchain_open(const Settings *settings);

/* Makes the build folder again, if it has been deleted. */
void toolchain_restore(const Toolchain *toolchain);

bool toolchain_has(const Toolchain *toolchain, const char *feature);

/* Why something that needs `feature` cannot run here; null if it can. */
const char *toolchain_lacks(const Toolchain *toolchain, const char *feature);

/* Whether a flag lets the compiler change the results of arithmetic. */
bool toolchain_flag_relaxes(const char *flag);

#endif
