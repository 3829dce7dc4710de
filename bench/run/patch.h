/* Writes the patch that tune produces. */
#ifndef PATCH_H
#define PATCH_H

#include "run/program.h"

/* Writes the edits of program_edits as a patch. Without any, there is no file. */
void patch_write(const Program *program, GHashTable *edits, const char *path);

#endif
