/* The verbs. Each returns the exit status. */
#ifndef COMMANDS_H
#define COMMANDS_H

#include "base/settings.h"

int command_bench(const Settings *settings);
int command_bench_program(const Settings *settings);
int command_tune_program(const Settings *settings);
int command_quiz(const Settings *settings);
int command_plot(const Settings *settings);
int command_compare(const Settings *settings);
int command_tune(const Settings *settings);
int command_submit(const Settings *settings);
int command_merge(const Settings *settings);
int command_doctor(const Settings *settings);
int command_build(const Settings *settings);

#endif
