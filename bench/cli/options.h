/* The command line. base/settings.def declares the options. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include "base/settings.h"

Settings options_parse(int argc, char **argv);

/* Prints each option by a format that takes its name, the word for its value, and its help. */
void options_print(void (*print)(const char *name, const char *value, const char *help));

/* The options that choose what is measured, as arguments. With `anonymous`, kernel files and the
 * compiler lose their folders, which can hold a user's name. */
GPtrArray *options_repeat(const Settings *settings, bool anonymous);

#endif
