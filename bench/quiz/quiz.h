/* Runs each question's trials, and writes quiz.csv and quiz.md. */
#ifndef QUIZ_H
#define QUIZ_H

#include "run/testbed.h"

/* What any question may need built. */
void quiz_add_units(Testbed *testbed, GPtrArray *units);

void quiz_build(Testbed *testbed, const GPtrArray *questions);

/* Prints each answer as it comes, and saves it in the folder. */
void quiz_answer(Testbed *testbed, const GPtrArray *questions, const char *folder);

/* handout.md: the questions without their answers. */
void quiz_write_handout(const GPtrArray *questions, const char *folder);

#endif
