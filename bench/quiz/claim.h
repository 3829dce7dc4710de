/* Claims about observations, and evidence worded from them. docs/quiz.md has the grammar. */
#ifndef CLAIM_H
#define CLAIM_H

#include "quiz/observations.h"

typedef struct {
    enum { CLAIM_FALSE, CLAIM_TRUE, CLAIM_UNKNOWN } is;
    const char *reason; /* why it is unknown */
} Truth;

Truth claim_test(const char *claim, Observations *seen);

/* Replaces each {expression} by its value. */
const char *claim_fill(const char *pattern, Observations *seen);

#endif
