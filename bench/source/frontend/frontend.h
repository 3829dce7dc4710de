/* Builds the IR from the reader's descriptions. */
#ifndef FRONTEND_H
#define FRONTEND_H

#include "source/ir/unit.h"

/* File names are relative to `directory`. A kernel's files are named by their last component. */
Codebase *codebase_create(const char *directory, bool is_kernel);

/* Adds one translation unit, and reads its files. */
void codebase_add_unit(Codebase *codebase, const char *description);

/* Returns one SourceFile for each file of the project. The caller frees the array. */
GPtrArray *codebase_list_files(const Codebase *codebase);

#endif
