#include "base/text.h"

void die(const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *message = keep(g_strdup_vprintf(format, values));
    va_end(values);
    fflush(stdout);
    fprintf(stderr, "offbench: %s\n", message);
    exit(EXIT_ERROR);
}

const char *text(const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *result = keep(g_strdup_vprintf(format, values));
    va_end(values);
    return result;
}

const char *keep(char *owned) {
    const char *kept = g_intern_string(owned);
    g_free(owned);
    return kept;
}

GPtrArray *split(const char *string, const char *separators) {
    g_auto(GStrv) pieces = g_strsplit_set(string, separators, -1);
    GPtrArray *result = g_ptr_array_new();
    for (char **piece = pieces; *piece; piece++)
        if (*g_strstrip(*piece))
            add(result, g_intern_string(*piece));
    return result;
}

const char *join(const GPtrArray *strings, const char *separator) {
    GString *joined = g_string_new("");
    EACH (const char, string, strings)
        g_string_append_printf(joined, "%s%s", string_index ? separator : "", string);
    return keep(g_string_free(joined, false));
}

const char *replace(const char *string, const char *old, const char *new) {
    GString *result = g_string_new(string);
    g_string_replace(result, old, new, 0);
    return keep(g_string_free(result, false));
}

void add(GPtrArray *array, const void *item) {
    g_ptr_array_add(array, (void *)item);
}

bool contains(const GPtrArray *strings, const char *string) {
    return g_ptr_array_find_with_equal_func((GPtrArray *)strings, string, g_str_equal, NULL);
}

const char *hash_of(const char *string, int digits) {
    return text("%.*s", digits, keep(g_compute_checksum_for_string(G_CHECKSUM_SHA256, string, -1)));
}

const char *valid_text(const char *bytes) {
    return keep(g_utf8_make_valid(bytes, -1));
}

int compare_doubles(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

int compare_string_pointers(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}
