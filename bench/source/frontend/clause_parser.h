/* Parses one OpenMP clause. */
#ifndef CLAUSE_PARSER_H
#define CLAUSE_PARSER_H

#include "source/frontend/macro_expansion.h"

/* Returns the index after the clause that starts at `begin`. */
guint find_clause_end(const GArray *tokens, guint begin);

/* `leaves` are those of the clause's directive. The list items have names but no symbols. */
Clause *parse_clause(const MacroContext *context, const GArray *tokens, guint begin, int leaves);

/* Returns the leaf with this name; or 0. */
int find_leaf(const char *name);

/* Returns each identifier in `tokens`, once all macros are expanded. */
GPtrArray *list_identifiers(const MacroContext *context, const GArray *tokens);

#endif
