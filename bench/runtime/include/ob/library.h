/* Optional libraries are opened at run time, so that programs build and start without them. */
#ifndef OB_LIBRARY_H
#define OB_LIBRARY_H

#include <stdbool.h>

/* The first of a null-terminated list of libraries that opens and then starts, or null. A library
 * that is newer than the driver does only the first. `starts` may be null. */
void *ob_library_open(const char *const *names, bool (*starts)(void *library));

/* Quits if the library lacks the function. */
void *ob_library_function(void *library, const char *name);

/* Calls a function that returns an int, given its parameter types in parentheses. */
#define OB_CALL(library, name, types, ...) \
    ((int(*) types)ob_library_function(library, #name))(__VA_ARGS__)

#endif
