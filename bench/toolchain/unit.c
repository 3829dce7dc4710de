#include "toolchain/unit.h"
#include "base/files.h"

const char *unit_switch(const GPtrArray *switches, const char *name) {
    const char *value = NULL;
    size_t length = strlen(name);
    EACH (const char, entry, switches)
        if (!strncmp(entry, name, length) && (entry[length] == '=' || !entry[length]))
            value = entry + length + (entry[length] == '=');
    return value;
}

bool unit_switch_is_source(const char *entry) {
    return !g_regex_match_simple("^(\\w*DIRECTIVE|COLLAPSE|CLAUSES|LIMIT|SHAPE_\\w+)\\b", entry, 0,
                                 0);
}

const char *unit_goal(const Unit *unit) {
    return LIST("runtime", "probe", "syntax", "model", "rounding", "race", "variant",
                "experiment")[unit->kind];
}

/* A shipped kernel's inputs and reference, which only its compilations for the host need. */
static const char *check_source(UnitKind kind, Source source) {
    const char *path = text("%s/check.c", folder_of(source.path));
    bool on_host = kind == UNIT_MODEL || kind == UNIT_RACE;
    return on_host && !source.own && exists(text("%s/%s", home(), path)) ? path : NULL;
}

/* A user's source is reached through the link `own`, so its path never meets make or a log. */
static const char *code_for(UnitKind kind, Source source, const GPtrArray *switches) {
    GString *code = g_string_new("");
    EACH (const char, entry, switches) {
        const char *name = text("%.*s", (int)strcspn(entry, "="), entry);
        if (!g_strv_contains(LIST("FLAGS", "CUDA", "SOURCE", "LIMIT", "UNOBSERVED"), name))
            g_string_append_printf(code, "#define %s %s\n", name, unit_switch(switches, name));
    }
    const char *path =
        source.own ? text("own/%s", name_of(source.path)) : text("src/%s", source.path);
    /* Clang numbers a region by #line only if the file that it names exists. */
    if (source.code)
        g_string_append_printf(code, "#include \"offbench.h\"\n#line 1 \"%s\"\n%s\n",
                               keep(g_strescape(source.own ? absolute(source.path) : path, NULL)),
                               source.code +
                                   (g_str_has_prefix(source.code, "\xef\xbb\xbf") ? 3 : 0));
    else
        g_string_append_printf(code, "#include \"offbench.h\"\n#include \"%s\"\n", path);
    if (check_source(kind, source))
        g_string_append_printf(code, "#include \"src/%s\"\n", check_source(kind, source));
    if (kind != UNIT_EXPERIMENT)
        g_string_append(code, "#include <ob/export.h>\n");
    return keep(g_string_free(code, false));
}

/* The user's flags, quoted for make and then for the shell. */
static const char *user_flags(const Toolchain *toolchain, bool for_reference) {
    g_autoptr(GPtrArray) flags = split(toolchain->cflags, " ");
    g_autoptr(GString) quoted = g_string_new("");
    EACH (const char, flag, flags) {
        /* An option such as -Xopenmp-target passes the next word on to the device's compiler. */
        bool for_device = g_regex_match_simple("^-X(openmp-target|arch_device)", flag, 0, 0);
        if (for_reference && (for_device || toolchain_flag_relaxes(flag))) {
            flag_index += for_device;
            continue;
        }
        bool plain = !flag[strspn(flag, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-=_,./+:")];
        flag = plain ? flag : keep(g_shell_quote(replace(flag, "\x1f", " ")));
        g_string_append_printf(quoted, " %s", replace(replace(flag, "$", "$$"), "#", "\\#"));
    }
    return text("%s", quoted->str);
}

static const char *variables_for(const Toolchain *toolchain, UnitKind kind, Source source,
                                 const GPtrArray *switches) {
    GString *lines = g_string_new("");
    if (kind == UNIT_VARIANT)
        g_string_append_printf(lines, "USER_FLAGS :=%s\n", user_flags(toolchain, false));
    else if (kind != UNIT_EXPERIMENT && kind != UNIT_RUNTIME && kind != UNIT_PROBE)
        g_string_append_printf(lines, "MODEL_FLAGS = %s%s\n",
                               check_source(kind, source) ? "$(OPENMP)" : "",
                               user_flags(toolchain, true));
    if (source.code || kind == UNIT_SYNTAX)
        g_string_append_printf(lines, "BESIDE = %s\n",
                               source.own ? "$(@D)/own" : text("src/%s", folder_of(source.path)));
    for (const char *const *name = LIST("FLAGS", "UNOBSERVED"); *name; name++)
        if (unit_switch(switches, *name))
            g_string_append_printf(lines, "%s := %s\n", *name, unit_switch(switches, *name));
    if (unit_switch(switches, "CUDA"))
        g_string_append_printf(lines, "CUDA_SOURCE := src/%s/%s\n", folder_of(source.path),
                               unit_switch(switches, "CUDA"));
    return keep(g_string_free(lines, false));
}

Unit *unit_for(const Toolchain *toolchain, UnitKind kind, Source source,
               const GPtrArray *switches) {
    static GHashTable *units;
    units = units ? units : g_hash_table_new(NULL, NULL);
    Unit unit = {.kind = kind,
                 .source = source,
                 .code = code_for(kind, source, switches),
                 .variables = variables_for(toolchain, kind, source, switches)};
    const char *stem = keep(
        g_strcanon(g_path_get_basename(source.path), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_'));
    unit.name =
        text("%.40s-%s", stem, hash_of(text("%d %s %s", kind, unit.code, unit.variables), 10));
    unit.folder = unit.name;
    /* The same text in another folder may include other headers. */
    if (source.own && !toolchain->prebuilt)
        unit.folder = text("%s-%s", unit.name, hash_of(absolute(source.path), 6));
    if (!g_hash_table_contains(units, unit.folder))
        g_hash_table_insert(units, (void *)unit.folder, g_memdup2(&unit, sizeof unit));
    return g_hash_table_lookup(units, unit.folder);
}

Unit *unit_shipped(const Toolchain *toolchain, UnitKind kind, const char *path) {
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    return unit_for(toolchain, kind, (Source){path, false}, none);
}

const char *unit_product(const Unit *unit, const char *name) {
    return unit->products ? g_hash_table_lookup(unit->products, name) : NULL;
}

const char *unit_directives(const Unit *unit) {
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    if (unit->pragmas)
        EACH (const Pragma, pragma, unit->pragmas)
            if (!g_regex_match_simple("^(begin|end|declare|allocate|barrier|target (data|update))",
                                      pragma->words, 0, 0) &&
                !contains(shown, pragma->words))
                add(shown, pragma->words);
    return join(shown, "; ");
}
