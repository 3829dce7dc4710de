#include "results/setup.h"
#include "base/files.h"

/* clang-format off */
const Field setup_fields[] = {
    FIELD(Setup, build), FIELD(Setup, command), FIELD(Setup, commit), FIELD(Setup, compiler),
    FIELD(Setup, cuda_tools), FIELD(Setup, date), FIELD(Setup, device),
    COUNT_FIELD(Setup, device_cache), COUNT_FIELD(Setup, device_threads), FIELD(Setup, driver),
    FIELD(Setup, empty_region_s), FIELD(Setup, environment), COUNT_FIELD(Setup, format),
    FIELD(Setup, hyperfine), FIELD(Setup, inputs), FIELD(Setup, limit_fp32_gflops),
    FIELD(Setup, limit_fp64_gflops), FIELD(Setup, limit_gbps), FIELD(Setup, limit_tensor_gflops),
    FIELD(Setup, offbench), COUNT_FIELD(Setup, parts), FIELD(Setup, patched_s),
    FIELD(Setup, program_s), COUNT_FIELD(Setup, rows), FIELD(Setup, seed),
    {0},
};
/* clang-format on */

Setup setup_read(const char *path) {
    Setup setup;
    fields_clear(setup_fields, &setup);
    g_autoptr(GPtrArray) lines = split(exists(path) ? valid_text(read_file(path)) : "", "\r\n");
    fields_read(setup_fields, &setup, lines);
    if (setup.format > RESULTS_FORMAT)
        die("%s has format %g, from a later offbench; this one reads up to %d", path, setup.format,
            RESULTS_FORMAT);
    return setup;
}

void setup_write(const char *path, const Setup *setup) {
    write_file(path, fields_write(setup_fields, setup));
}

static void require_same(const char *name, const char *old, const char *new) {
    if (!equal(old, new))
        die("cannot resume: the %s has changed (it was '%s', and is now '%s')", name, old, new);
}

void setup_require_same(const Setup *old, const Setup *new) {
    require_same("device", old->device, new->device);
    require_same("command", old->command, new->command);
    require_same("compiler", old->compiler, new->compiler);
    require_same("build", old->build, new->build);
    require_same("environment", old->environment, new->environment);
}
