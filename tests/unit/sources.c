#include "sources.h"
#include "base/files.h"
#include "base/process.h"
#include "source/dataflow/targets.h"
#include "source/frontend/frontend.h"
#include "toolchain/build.h"

const Toolchain *sources_toolchain(void) {
    static Toolchain toolchain;
    if (!toolchain.cc)
        toolchain = toolchain_open(&(Settings){.device = "cpu", .cc = "", .cflags = ""});
    return &toolchain;
}

const char *sources_get_directory(void) {
    static const char *directory;
    if (!directory)
        directory = g_getenv("NESTS_SEED") ? keep(g_dir_make_tmp(NULL, NULL)) : process_scratch();
    return directory;
}

GPtrArray *sources_read(const char *name, const char *code) {
    static Unit *probe;
    const char *directory = sources_get_directory();
    if (!probe)
        build_unit(sources_toolchain(),
                   probe = unit_shipped(sources_toolchain(), UNIT_PROBE, "bench/runtime"));
    write_file(text("%s/%s", directory, name), code);
    const char *flags =
        g_str_has_prefix(code, "// -") ? text("%.*s", (int)strcspn(code, "\n") - 2, code + 2) : "";
    const char *script = "\"$0\" \"$1\" \"$2\" -resource-dir \"$(\"$3\" -print-resource-dir)\" $4";
    Codebase *codebase = codebase_create(directory, false);
    codebase_add_unit(codebase, process_run(LIST("sh", "-c", script, unit_product(probe, "reader"),
                                                 directory, name, sources_toolchain()->cc, flags),
                                            directory)
                                    .output);
    return find_targets(codebase);
}

const Rewrite *sources_rewrite(const Target *target, const char *switches) {
    g_autoptr(GPtrArray) list = split(switches, ";");
    ScheduleOptions options =
        parse_schedule_options(list, strstr(switches, "SHAPE_"), !contains(list, "ON_CPU"));
    return rewrite_target(target, &options, 0);
}

const char *sources_run(const char *arguments) {
    const char *script =
        "\"$0\" -w -fopenmp $2 -lm -L\"$1\" -o program && KMP_WARNINGS=off OMP_WAIT_POLICY=passive "
        "KMP_TEAMS_THREAD_LIMIT=3 OMP_NUM_THREADS=3 ./program";
    const Toolchain *toolchain = sources_toolchain();
    Finished run =
        process_run(LIST("sh", "-c", script, toolchain->cc, toolchain->runtime, arguments),
                    sources_get_directory());
    return text("%.2000s%.2000s", run.errors, run.output);
}

static GRand *generator;

void sources_seed(void) {
    const char *seed = g_getenv("NESTS_SEED");
    generator = g_rand_new_with_seed(seed ? (guint32)strtoul(seed, NULL, 10) : 1);
}

int draw_integer(int first, int end) {
    return g_rand_int_range(generator, first, end);
}

const char *draw_text(const char *const *choices) {
    return choices[draw_integer(0, (int)g_strv_length((char **)choices))];
}
