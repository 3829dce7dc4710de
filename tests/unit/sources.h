/* Sources that the tests write, and analyse and rewrite as offbench would. */
#ifndef SOURCES_H
#define SOURCES_H

#include "source/codegen/rewrite.h"
#include "toolchain/toolchain.h"

const Toolchain *sources_toolchain(void);

/* The directory is deleted at exit, unless NESTS_SEED is set. */
const char *sources_get_directory(void);

/* Writes a file there, and returns its targets. A first line such as "// -DN=3" gives flags. */
GPtrArray *sources_read(const char *name, const char *code);

/* `switches` are separated by semicolons. They describe a launch if they have a SHAPE switch, and
 * are for the CPU device if they have ON_CPU. */
const Rewrite *sources_rewrite(const Target *target, const char *switches);

/* Builds the files of that directory that `arguments` name with host OpenMP, runs the program on
 * three threads, and returns what the compiler and the program printed. */
const char *sources_run(const char *arguments);

/* Seeds the random choices with NESTS_SEED, or with 1. */
void sources_seed(void);

/* Returns an integer from `first` up to, but not including, `end`. */
int draw_integer(int first, int end);
const char *draw_text(const char *const *choices);
#define ANY(...) draw_text(LIST(__VA_ARGS__))

#endif
