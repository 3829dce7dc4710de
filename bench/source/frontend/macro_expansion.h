/* Expands the macros that make directives and clauses.
 *
 * An argument is substituted without being expanded first. The macros in a clause's operands
 * therefore keep their names, and a rewritten directive stays valid for their other values. */
#ifndef MACRO_EXPANSION_H
#define MACRO_EXPANSION_H

#include "source/ir/unit.h"

/* A position at which macros are expanded. */
typedef struct {
    const TranslationUnit *unit;
    const SourceFile *file;
    guint offset;
    GPtrArray *expanded_names; /* receives the name of each macro that is expanded */
} MacroContext;

typedef enum {
    EXPAND_PRAGMAS,   /* the macros that lead to _Pragma, and all macros in its operand */
    EXPAND_TOP_LEVEL, /* all macros outside brackets */
    EXPAND_ALL,
} ExpansionMode;

const MacroDefinition *find_context_macro(const MacroContext *context, const char *name);

/* Returns the index after the invocation of `macro` at `begin`; or `begin` if there is none. */
guint find_invocation_end(const MacroDefinition *macro, const GArray *tokens, guint begin);

/* Returns the body of `macro` with the arguments of the invocation at `begin`. */
GArray *substitute_arguments(const MacroDefinition *macro, const GArray *tokens, guint begin);

GArray *expand_macros(const MacroContext *context, const GArray *tokens, guint begin, guint end,
                      ExpansionMode mode);

/* Returns whether the macro `name` leads to _Pragma at the context's position. */
bool expands_to_pragma(const MacroContext *context, const char *name);

#endif
