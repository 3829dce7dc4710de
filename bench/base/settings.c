#include "base/settings.h"

GPtrArray *settings_list(const char *list) {
    if (g_file_test(list, G_FILE_TEST_IS_REGULAR))
        return split(list, "\n");
    GPtrArray *items = g_ptr_array_new();
    g_autoptr(GPtrArray) pieces = split(list, ",");
    EACH (const char, piece, pieces) {
        bool whole = g_file_test(piece, G_FILE_TEST_IS_REGULAR);
        g_autoptr(GPtrArray) words = split(piece, whole ? "\n" : " \t\n");
        EACH (const char, word, words)
            if (!contains(items, word))
                add(items, word);
    }
    if (*list && !items->len)
        die("the list '%s' names nothing", list);
    return items;
}

GArray *settings_sizes(const char *list) {
    const guint64 largest = G_GUINT64_CONSTANT(1) << 40; /* its cube still fits 128 bits */
    GArray *sizes = g_array_new(false, false, sizeof(double));
    g_autoptr(GPtrArray) words = settings_list(list);
    EACH (const char, word, words) {
        guint64 whole;
        if (word[strspn(word, "0123456789")])
            die("size '%s' is %s: write a whole number above 0, such as 1024", word,
                word[0] == '-' ? "negative" : "malformed");
        if (word[0] == '0')
            die("size '%s' %s: write a whole number above 0, with no separators inside it", word,
                word[strspn(word, "0")] ? "begins with a zero" : "is zero");
        if (!g_ascii_string_to_unsigned(word, 10, 1, largest, &whole, NULL))
            die("size %s is too big: it overflows the limit of 2^40", word);
        double size = (double)whole;
        g_array_append_val(sizes, size);
    }
    g_array_sort(sizes, compare_doubles);
    return sizes;
}

GPtrArray *settings_macros(const char *list) {
    enum { MOST_MACROS = 4, MOST_SETTINGS = 256 };
    GPtrArray *macros = g_ptr_array_new();
    g_autoptr(GPtrArray) words = split(list, " ,;\t\n");
    Macro *macro = NULL;
    EACH (const char, word, words) {
        if (!g_regex_match_simple(
                macro ? "^([A-Za-z_]\\w*=)?[-+\\w.]+$" : "^[A-Za-z_]\\w*=[-+\\w.]+$", word, 0, 0))
            die("DEFINE takes a macro and its values, as TILE=8,16,32, and not '%s'", word);
        const char *value = strchr(word, '=') ? strchr(word, '=') + 1 : word;
        if (value != word || !macro)
            add(macros,
                macro = NEW(Macro, text("%.*s", (int)strcspn(word, "="), word), g_ptr_array_new()));
        if (!contains(macro->values, value))
            add(macro->values, value);
    }
    double settings = 1;
    EACH (const Macro, each, macros) {
        settings *= each->values->len;
        EACH (const Macro, other, macros)
            if (other != each && equal(other->name, each->name))
                die("DEFINE names %s twice", each->name);
    }
    if (macros->len > MOST_MACROS || settings > MOST_SETTINGS)
        die("DEFINE takes at most %d macros, with %d settings in all", MOST_MACROS, MOST_SETTINGS);
    return macros;
}
