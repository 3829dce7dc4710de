/* A program's translation units, as the frontend returns them. */
#ifndef SOURCE_UNIT_H
#define SOURCE_UNIT_H

#include "source/ir/directive.h"

/* A #define or an #undef, in active or in excluded text, or a -D flag. */
typedef struct {
    const char *name;
    GPtrArray *parameters;  /* null for an object-like macro */
    GArray *body;           /* of SourceToken; null for #undef */
    const SourceFile *file; /* null for a -D flag */
    guint offset;
    bool is_variadic, is_active;
} MacroDefinition;

typedef struct {
    const char *directory; /* of the project */
    bool is_kernel;
    GPtrArray *units;
    GHashTable *external_symbols; /* by USR */
} Codebase;

struct TranslationUnit {
    const Codebase *codebase;
    GPtrArray *files;     /* the main file first */
    GPtrArray *functions; /* of Node */
    GHashTable *macros;   /* for each name, an array of MacroDefinition */
    const char *parse_error;
    bool has_strict_aliasing;
    bool allows_reassociation; /* by a fast-math flag */
};

#endif
