#include "toolchain/build.h"
#include "base/files.h"
#include "base/process.h"
#include "base/progress.h"
#include "toolchain/inputs.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static const char *const products[] = {
    "runner",      "reference",      "serial.so",  "precision", "dithered.so",
    "wide.so",     "reordered.so",   "race.out",   "timed.so",  "observed.so",
    "nvcc.o",      "experiment.out", "probe.so",   "settings",  "reader",
    "description", "sandbox",        "sandbox.so", NULL};

static const char *file_of(const Toolchain *toolchain, const Unit *unit, const char *name) {
    return text("%s/%s/%s", toolchain->folder, unit->folder, name);
}

static void lay_out(const Toolchain *toolchain, const Unit *unit) {
    const char *folder = file_of(toolchain, unit, "");
    make_folder(folder);
    g_autoptr(GDir) old = g_dir_open(folder, 0, NULL);
    for (const char *name; old && (name = g_dir_read_name(old));)
        unlink(file_of(toolchain, unit, name));
    if (unit->source.own &&
        symlink(folder_of(absolute(unit->source.path)), file_of(toolchain, unit, "own")))
        die("cannot create a link in %s: %s", folder, g_strerror(errno));
    g_autoptr(GPtrArray) variables = split(unit->variables, "\n");
    const char *makefile = "";
    EACH (const char, variable, variables)
        makefile = text("%s%s/%%: private %s\n", makefile, unit->folder, variable);
    write_file(file_of(toolchain, unit, "unit.c"), unit->code);
    write_file(file_of(toolchain, unit, "unit.mk"), makefile);
}

/* Returns what make itself complained of. What a unit's compiler says goes to its own log. */
static const char *run_make(const Toolchain *toolchain, const GPtrArray *units) {
    g_autoptr(GPtrArray) argv = split("make -f src/mk/program.mk --keep-going", " ");
    add(argv, text("--jobs=%d", process_cores()));
    EACH (const Unit, unit, units) {
        lay_out(toolchain, unit);
        add(argv, text("%s/%s", unit->folder, unit_goal(unit)));
    }
    add(argv, NULL);
    Progress progress = progress_start(units->len);
    Process make = process_start((const char **)argv->pdata, toolchain->folder, STDOUT_FILENO);
    while (process_line(&make, INFINITY))
        if (units->len > 8)
            progress_step(&progress, "building", false);
    progress_end();
    return process_stop(&make, NULL);
}

static const char *read_log(const Toolchain *toolchain, const Unit *unit) {
    const char *log = "";
    for (const char *const *name = products; *name && !strstr(log, "error"); name++)
        if (exists(file_of(toolchain, unit, text("%s.log", *name))))
            log = valid_text(read_file(file_of(toolchain, unit, text("%s.log", *name))));
    g_autoptr(GRegex) generated = g_regex_new("^In file included from \\S*unit\\.c.*\n|(\\./)?src/",
                                              G_REGEX_MULTILINE, 0, NULL);
    log = keep(g_regex_replace_literal(generated, log, -1, 0, "", 0, NULL));
    /* A model's log is shown to the user; a variant's goes into a row, which holds no folders. */
    const char *shown = unit->kind == UNIT_MODEL ? text("%s/", folder_of(unit->source.path)) : "";
    g_autoptr(GRegex) own = g_regex_new("\\S*/own/", 0, 0, NULL);
    return keep(g_regex_replace_literal(own, log, -1, 0, shown, 0, NULL));
}

static const char *first_error(const char *log) {
    g_autoptr(GPtrArray) lines = split(log, "\n");
    EACH (const char, line, lines)
        if (strstr(line, "error:") || strstr(line, "undefined"))
            return text("%.300s", line);
    return "the compiler stopped without a message";
}

static void read_label(Unit *unit, const char *path) {
    g_autoptr(GPtrArray) lines = split(exists(path) ? valid_text(read_file(path)) : "", "\n");
    unit->flags = "";
    unit->pragmas = g_ptr_array_new();
    EACH (const char, line, lines) {
        g_auto(GStrv) cells = g_strsplit(line, "\t", 3);
        g_autoptr(GPtrArray) words = split(cells[g_strv_length(cells) - 1], " \t");
        if (line_index == 0)
            unit->flags = replace(join(words, " "), text("%s/", g_get_home_dir()), "~/");
        else if (g_strv_length(cells) == 3)
            add(unit->pragmas, NEW(Pragma, name_of(keep(g_strcompress(cells[1]))),
                                   (int)strtol(cells[0], NULL, 10), join(words, " ")));
    }
}

static void open_products(const Toolchain *toolchain, Unit *unit) {
    unit->tried = true;
    unit->log = read_log(toolchain, unit);
    if (strstr(unit->log, "No space left on device"))
        die("no space left on the disk of %s", toolchain->folder);
    unit->error = exists(file_of(toolchain, unit, unit_goal(unit))) ? NULL : first_error(unit->log);
    const char *timed = file_of(toolchain, unit, "timed.so.log");
    unit->remarks = exists(timed) ? valid_text(read_file(timed)) : "";
    read_label(unit, file_of(toolchain, unit, "label"));
    unit->products = g_hash_table_new(g_str_hash, g_str_equal);
    for (const char *const *name = products; *name && !unit->error; name++) {
        int file = open(file_of(toolchain, unit, *name), O_RDONLY | O_CLOEXEC);
        if (file >= 0)
            g_hash_table_insert(unit->products, (void *)*name, (void *)descriptor_path(file));
        else if (errno != ENOENT)
            die("cannot open %s: %s", file_of(toolchain, unit, *name), g_strerror(errno));
    }
}

static void open_prebuilt(const Toolchain *toolchain, Unit *unit) {
    if (!exists(file_of(toolchain, unit, "")))
        die("this pack has no compiler, and lacks a program that was asked for: give the same "
            "KERNEL, VARIANT, DIRECTIVE or TUNE to 'make dist'");
    open_products(toolchain, unit);
    unit->inputs = inputs_if_unchanged(toolchain, unit);
    if (!unit->inputs && !unit->error)
        die("%s, or a header of it, has changed since 'make dist', and this pack has no compiler",
            unit->source.path);
}

/* Returns false if the build folder was deleted on the way. */
static bool try_to_build(const Toolchain *toolchain, const GPtrArray *units) {
    toolchain_restore(toolchain);
    const char *lock_path = text("%s/lock", toolchain->folder);
    int lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0)
        die("cannot write in %s: %s", toolchain->folder, g_strerror(errno));
    /* Some network file systems have no locks, and there only this host's builds take turns. */
    if (flock(lock, LOCK_EX)) {
        close(lock);
        lock = process_lock(hash_of(toolchain->folder, 16), "");
    }

    g_autoptr(GPtrArray) stale = g_ptr_array_new();
    EACH (Unit, unit, units) {
        unit->inputs = inputs_if_unchanged(toolchain, unit);
        if (!unit->inputs)
            add(stale, unit);
    }
    double began = 1e-6 * (double)g_get_real_time();
    const char *complaints = stale->len ? run_make(toolchain, stale) : "";
    EACH (Unit, unit, units)
        open_products(toolchain, unit);
    bool intact = exists(lock_path);
    EACH (const Unit, unit, units)
        intact &= exists(file_of(toolchain, unit, "unit.c"));

    if (intact && g_regex_match_simple("\\*\\*\\* (\\[.* lib/|.*Stop\\.)", complaints, 0, 0))
        die("offbench's runtime does not build:\n%s", complaints);
    EACH (Unit, unit, stale)
        if (intact)
            unit->inputs = inputs_record(toolchain, unit, began);
    close(lock);
    return intact;
}

void build_units(const Toolchain *toolchain, const GPtrArray *units) {
    enum { MOST_TRIES = 3 };
    g_autoptr(GPtrArray) untried = g_ptr_array_new();
    EACH (Unit, unit, units)
        if (!unit->tried && !g_ptr_array_find(untried, unit, NULL))
            add(untried, unit);
    if (toolchain->prebuilt) {
        EACH (Unit, unit, untried)
            open_prebuilt(toolchain, unit);
        return;
    }
    for (int tries = 1; untried->len && !try_to_build(toolchain, untried); tries++)
        if (tries == MOST_TRIES)
            die("something keeps deleting %s", toolchain->folder);
}

void build_unit(const Toolchain *toolchain, Unit *unit) {
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    add(units, unit);
    build_units(toolchain, units);
}
