/* Splits C or C++ text into preprocessing tokens. The frontend needs them for text that libclang
 * does not parse: excluded branches, macro bodies and the operand of _Pragma. */
#ifndef LEXER_H
#define LEXER_H

#include "source/ir/source_file.h"

/* Returns an array of SourceToken, without comments. */
GArray *tokenize(const char *source);

GArray *create_token_array(void);
void append_tokens(GArray *destination, const GArray *tokens, guint begin, guint end);

/* Returns the index of the first token after the logical line that starts at `begin`. */
guint find_line_end(const GArray *tokens, guint begin);

#endif
