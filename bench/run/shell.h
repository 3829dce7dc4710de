/* Lexical operations on the user's shell commands. */
#ifndef SHELL_H
#define SHELL_H

#include "base/text.h"

/* Returns `word` quoted, so that a shell reads it as one literal word. */
const char *shell_quote(const char *word);

/* Splits `list` at each `;` that is not quoted or escaped. Returns the trimmed, non-empty commands
 * with their quoting intact. */
GPtrArray *shell_split_commands(const char *list);

#endif
