/* Reads a file's preprocessor lines, in active and in excluded text. */
#ifndef PREPROCESSOR_H
#define PREPROCESSOR_H

#include "source/ir/unit.h"

/* Fills the file's conditionals and includes, and adds its macro definitions to the unit. The
 * file's skipped ranges, as the reader gave them, become the bodies of its excluded branches. */
void read_preprocessor_lines(TranslationUnit *unit, SourceFile *file);

/* Adds the macro of a -D flag. `definition` is NAME or NAME=BODY. */
void define_flag_macro(TranslationUnit *unit, const char *definition);

/* Returns every definition of the interned `name` in the unit; or null. */
const GPtrArray *list_macro_definitions(const TranslationUnit *unit, const char *name);

/* Returns the definition in effect at a position; or null. */
const MacroDefinition *find_macro(const TranslationUnit *unit, const char *name,
                                  const SourceFile *file, guint offset);

/* Returns whether the macro's body is one number, possibly in parentheses. */
bool is_literal_macro(const MacroDefinition *macro);

/* Returns whether the token at `index` starts a preprocessor line. */
bool starts_preprocessor_line(const GArray *tokens, guint index);

/* Returns the index of the branch that contains `offset`; or -1. */
int find_branch(const Conditional *conditional, guint offset);

#endif
