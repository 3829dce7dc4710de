/* The questions of quiz/questions.ini, and how observations answer one. */
#ifndef QUESTION_H
#define QUESTION_H

#include "quiz/observations.h"

typedef struct {
    const char *name; /* "A" */
    const char *words, *claim;
} Option;

typedef struct {
    const char *name, *recipe;
} TrialLine;

/* A string that the question leaves out is "". */
typedef struct {
    const char *id, *ask, *key, *evidence;
    const char *claim, *answer;    /* for a question without options */
    const char *needs, *otherwise; /* toolchain features, and why */
    const char *erratum;           /* why the key is wrong, where it is known to be */
    const char *risk;              /* why a GPU runs it only when it is asked for by name */
    GPtrArray *options, *trials;
} Question;

typedef struct {
    const char *answer, *verdict, *evidence;
} Outcome;

/* The questions that a list names, or all of them. */
GPtrArray *question_load(const char *list);

/* Tests every option. The key is looked at last, and only picks the verdict. */
Outcome question_judge(const Question *question, Observations *seen);

/* Whether a student's words are what was observed; or the key, where nothing was. */
bool question_is_answered_by(const Question *question, Outcome outcome, const char *prediction);

#endif
