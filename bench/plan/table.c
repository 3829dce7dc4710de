#include "plan/table.h"
#include "base/files.h"

const GPtrArray *table_read(const char *path) {
    static GHashTable *tables;
    tables = tables ? tables : g_hash_table_new(g_str_hash, g_str_equal);
    if (g_hash_table_contains(tables, path))
        return g_hash_table_lookup(tables, path);
    GPtrArray *table = g_ptr_array_new();
    g_autoptr(GPtrArray) lines = split(read_file(text("%s/%s", home(), path)), "\n");
    EACH (const char, line, lines) {
        if (*line == '#')
            continue;
        g_auto(GStrv) cells = g_strsplit(line, "|", 3);
        if (g_strv_length(cells) != 3)
            die("%s: expected 'name | tags | switches', not '%s'", path, line);
        add(table, NEW(Line, text("%s", g_strstrip(cells[0])), split(cells[1], " "),
                       split(cells[2], ";")));
    }
    g_hash_table_insert(tables, (void *)path, table);
    return table;
}

const char *line_tag(const Line *line, const char *prefix) {
    EACH (const char, tag, line->tags)
        if (g_str_has_prefix(tag, prefix))
            return tag + strlen(prefix);
    return NULL;
}

static bool nest_has(Nest nest, const char *trait) {
    return equal(trait, "inner") ? nest.inner : nest.depth >= g_ascii_digit_value(*trait);
}

bool line_suits_nest(const Line *line, Nest nest) {
    const char *wanted = line_tag(line, "if-"), *unwanted = line_tag(line, "unless-");
    return (!wanted || nest_has(nest, wanted)) && (!unwanted || !nest_has(nest, unwanted));
}

bool line_suits_device(const Line *line, const Toolchain *toolchain) {
    return !line_tag(line, "on-") || toolchain_has(toolchain, line_tag(line, "on-"));
}
