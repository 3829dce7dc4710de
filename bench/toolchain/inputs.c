#include "toolchain/inputs.h"
#include "base/files.h"

#include <sys/stat.h>

typedef struct {
    double changed; /* the inode's time, which no tool can set back */
    const char *hash;
} Seen;

/* Null if the file cannot be read. All that one run builds must come from the same text. */
static const Seen *look_at(const char *path) {
    static GHashTable *seen;
    seen = seen ? seen : g_hash_table_new(NULL, NULL);
    struct stat status;
    if (stat(path, &status))
        return NULL;
    double changed = (double)status.st_ctim.tv_sec + 1e-9 * (double)status.st_ctim.tv_nsec;
    Seen *earlier = g_hash_table_lookup(seen, path);
    if (earlier && earlier->changed == changed)
        return earlier;
    g_autofree char *bytes = NULL;
    gsize length;
    if (!g_file_get_contents(path, &bytes, &length, NULL))
        return NULL;
    const char *hash = keep(g_compute_checksum_for_data(G_CHECKSUM_SHA1, (guchar *)bytes, length));
    if (earlier && earlier->hash != hash)
        die("%s changed during the run, whose rows would mix two programs: run it again", path);
    g_hash_table_insert(seen, (void *)path, NEW(Seen, changed, hash));
    return g_hash_table_lookup(seen, path);
}

static const char *path_of(const Toolchain *toolchain, const Unit *unit, const char *listed) {
    if (g_str_has_prefix(listed, "own/"))
        return text("%s/%s", folder_of(unit->source.path), listed + strlen("own/"));
    if (g_str_has_prefix(listed, "src/"))
        return text("%s/%s", home(), listed + strlen("src/"));
    return g_path_is_absolute(listed) ? listed : text("%s/%s", toolchain->folder, listed);
}

static const char *record_path(const Toolchain *toolchain, const Unit *unit) {
    return text("%s/%s/inputs", toolchain->folder, unit->folder);
}

GPtrArray *inputs_if_unchanged(const Toolchain *toolchain, const Unit *unit) {
    g_autofree char *record = NULL;
    if (!g_file_get_contents(record_path(toolchain, unit), &record, NULL, NULL))
        return NULL;
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    g_autoptr(GPtrArray) lines = split(record, "\n");
    EACH (const char, line, lines) {
        int digits = (int)strcspn(line, " ");
        Input *input = NEW(Input, text("%s", line + digits + 1), NULL, text("%.*s", digits, line));
        input->path = path_of(toolchain, unit, input->listed);
        /* A pack's host has other system headers, and may lack the user's. */
        bool matters =
            !toolchain->prebuilt || (!g_path_is_absolute(input->listed) && exists(input->path));
        const Seen *seen = matters ? look_at(input->path) : NULL;
        if (matters && (!seen || seen->hash != input->hash))
            return NULL;
        add(inputs, input);
    }
    return g_steal_pointer(&inputs);
}

GPtrArray *inputs_record(const Toolchain *toolchain, const Unit *unit, double began) {
    g_autofree char *read = NULL;
    g_file_get_contents(text("%s/%s/read", toolchain->folder, unit->folder), &read, NULL, NULL);
    /* The flags can name objects and libraries too. */
    g_autoptr(GPtrArray) names =
        split(text("%s\n%s", read ? read : "", replace(toolchain->cflags, " ", "\n")), "\n");
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) record = g_string_new("");
    GPtrArray *inputs = g_ptr_array_new();
    bool settled = true;
    EACH (const char, name, names) {
        name = keep(g_strcompress(replace(name, "\x1f", " ")));
        name += g_str_has_prefix(name, "./") ? 2 : 0;
        name += g_str_has_prefix(name, unit->folder) ? strlen(unit->folder) + 1 : 0;
        const char *listed = text("%s", name), *path = path_of(toolchain, unit, listed);
        const Seen *seen = g_hash_table_add(taken, (void *)listed) ? look_at(path) : NULL;
        if (!seen)
            continue;
        settled &= seen->changed < began;
        add(inputs, NEW(Input, listed, path, seen->hash));
        g_string_append_printf(record, "%s %s\n", seen->hash, listed);
    }
    if (settled && !unit->error)
        write_file(record_path(toolchain, unit), record->str);
    return inputs;
}

bool input_is_own(const Toolchain *toolchain, const Input *input) {
    g_autoptr(GPtrArray) flags = split(toolchain->cflags, " ");
    EACH (const char, flag, flags) {
        const char *place = strchr(flag, '/');
        if (place && g_str_has_prefix(input->listed, replace(place, "\x1f", " ")))
            return true;
    }
    return g_str_has_prefix(input->listed, "own/");
}

const char *inputs_source_id(const Toolchain *toolchain, const Unit *unit) {
    g_autoptr(GList) hashes = NULL;
    if (unit->inputs)
        EACH (const Input, input, unit->inputs)
            if ((input_is_own(toolchain, input) ||
                 g_str_has_prefix(input->listed, "src/variants")) &&
                !g_str_has_suffix(input->listed, "/offbench.h") &&
                !g_list_find(hashes, input->hash))
                hashes = g_list_insert_sorted(hashes, (void *)input->hash, (GCompareFunc)strcmp);
    const char *all = "";
    for (const GList *hash = hashes; hash; hash = hash->next)
        all = text("%s%s", all, (char *)hash->data);
    return hashes ? hash_of(all, 10) : "";
}
