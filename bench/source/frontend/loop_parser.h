/* Recognizes OpenMP's canonical loop form. */
#ifndef LOOP_PARSER_H
#define LOOP_PARSER_H

#include "source/ir/node.h"

/* Returns null unless `statement` is a canonical `for` loop over an integer or a dependent type,
 * whose body neither assigns the index nor breaks out. */
const Loop *parse_loop(const Node *statement);

#endif
