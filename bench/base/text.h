/* Strings, lists of them, and fatal errors.
 *
 * A `const char *` in this program is a literal or an interned string: it lives until exit, and
 * nobody frees it. */
#ifndef TEXT_H
#define TEXT_H

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OFFBENCH_VERSION "0.2.0"

enum { EXIT_FINDING = 1, EXIT_ERROR = 2 };

/* Runs the statement that follows with `item` as each pointer of a GPtrArray. */
#define EACH(type, item, array) \
    for (guint item##_index = 0, item##_go = 1; item##_go && item##_index < (array)->len; \
         item##_index++) \
        for (type *item = (item##_go = 0, (array)->pdata[item##_index]); !item##_go; item##_go = 1)

/* A list of strings that ends in null. */
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A copy on the heap, which lives until exit unless it is freed. */
#define NEW(type, ...) ((type *)g_memdup2(&(type){__VA_ARGS__}, sizeof(type)))

G_GNUC_PRINTF(1, 2) G_NORETURN void die(const char *format, ...);
G_GNUC_PRINTF(1, 2) const char *text(const char *format, ...);

/* Interns a string from GLib's allocator, and frees the original. */
const char *keep(char *owned);

static inline bool equal(const char *a, const char *b) {
    return g_strcmp0(a, b) == 0;
}

/* The pieces between any of the separators, trimmed, without the empty ones. */
GPtrArray *split(const char *string, const char *separators);
const char *join(const GPtrArray *strings, const char *separator);
const char *replace(const char *string, const char *old, const char *new);
void add(GPtrArray *array, const void *item);
bool contains(const GPtrArray *strings, const char *string);

/* The first `digits` hexadecimal digits of a hash. */
const char *hash_of(const char *string, int digits);

/* With any bytes that are not UTF-8 replaced. */
const char *valid_text(const char *bytes);

/* For sorting in ascending order. */
int compare_doubles(const void *first, const void *second);
int compare_string_pointers(const void *first, const void *second);

#endif
