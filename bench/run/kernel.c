#include "run/kernel.h"
#include "base/files.h"
#include "base/format.h"
#include "run/host.h"
#include "toolchain/build.h"
#include "toolchain/inputs.h"

/* clang-format off */
static const Field description_fields[] = {
    FIELD(Description, depth), FIELD(Description, inner), FIELD(Description, maps),
    FIELD(Description, patterns), FIELD(Description, outputs), FIELD(Description, doubles),
    FIELD(Description, flops), FIELD(Description, bytes), FIELD(Description, host_bytes), {0},
};
/* clang-format on */

enum { MOST_DEPTH = 6 };

Unit *kernel_unit(const Testbed *testbed, const Kernel *kernel, UnitKind kind) {
    return unit_for(&testbed->toolchain, kind, kernel->source, kernel->switches);
}

void kernel_add_units(const Testbed *testbed, const Kernel *kernel, GPtrArray *units) {
    add(units, testbed->runtime);
    add(units, kernel_unit(testbed, kernel, UNIT_MODEL));
    if (kernel->source.own)
        add(units, kernel_unit(testbed, kernel, UNIT_ROUNDING));
}

Description kernel_describe(const Testbed *testbed, const Kernel *kernel, double size) {
    const char *key = text("%.0f", size);
    const Description *known = g_hash_table_lookup(kernel->descriptions, key);
    if (known)
        return *known;
    g_auto(Reply) reply =
        reply_of(LIST(unit_product(testbed->runtime, "reference"), text("%.0f", size),
                      unit_product(kernel->model, "serial.so")),
                 30);
    if (reply.status == STATUS_COMPILE_ERROR)
        die("%s: %s", kernel->source.path, reply.note);
    if (reply.status != STATUS_OK)
        die("cannot describe %s at size %.0f: %s", kernel->name, size, reply.note);
    Description description;
    fields_clear(description_fields, &description);
    fields_read(description_fields, &description, reply.lines);
    g_hash_table_insert(kernel->descriptions, (void *)key,
                        g_memdup2(&description, sizeof description));
    return description;
}

/* By the instructions of the compiled step; or by its arrays, if it computes only in calls. */
static Arithmetic arithmetic_of(const Kernel *kernel) {
    char *rest;
    long doubles = strtol(read_file(unit_product(kernel->model, "precision")), &rest, 10);
    long floats = strtol(rest, NULL, 10);
    bool wide = doubles || floats ? doubles >= floats : kernel->loops.doubles > 0;
    return wide ? ARITHMETIC_FP64 : ARITHMETIC_FP32;
}

void kernel_define(const Testbed *testbed, Kernel *kernel) {
    g_autoptr(GPtrArray) macros = settings_macros(testbed->settings.define);
    kernel->switches = g_ptr_array_copy(kernel->switches, NULL, NULL);
    EACH (const Macro, macro, macros)
        add(kernel->switches, text("%s=%s", macro->name, (char *)macro->values->pdata[0]));
}

/* A macro that the source ignores or sets itself would give rows that differ in name only. */
static void check_macro(const Testbed *testbed, const Kernel *kernel, const char *name) {
    const char *code = "", *path = kernel->source.path;
    EACH (const Input, input, kernel->model->inputs)
        if (input_is_own(&testbed->toolchain, input) ||
            (g_str_has_prefix(input->listed, "src/variants/") &&
             !g_str_has_suffix(input->listed, "/offbench.h")))
            code = text("%s\n%s", code, exists(input->path) ? read_file(input->path) : "");
    if (!testbed->toolchain.prebuilt &&
        !g_regex_match_simple(text("\\b%s\\b", name), code, G_REGEX_RAW, 0))
        die("%s does not use the macro %s of DEFINE", path, name);
    if (g_regex_match_simple(text("#\\s*define\\s+%s\\b", name), code, G_REGEX_RAW, 0) &&
        !g_regex_match_simple(text("(ifn?def|defined)[\\s(]*%s\\b", name), code, G_REGEX_RAW, 0))
        die("%s sets %s itself, so DEFINE cannot: put its #define between #ifndef %s and #endif",
            path, name, name);
    if (g_regex_match_simple(text("#\\s*define\\s+ARRAYS(.|\\\\\\r?\\n)*\\b%s\\b", name), code,
                             G_REGEX_RAW, 0))
        die("%s has %s in ARRAYS, and every setting of DEFINE must have the same arrays", path,
            name);
}

void kernel_open(const Testbed *testbed, Kernel *kernel) {
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    kernel_add_units(testbed, kernel, units);
    build_units(&testbed->toolchain, units);
    EACH (const Unit, unit, units)
        if (unit->error)
            die("%s does not compile:\n%s", unit->source.path, unit->log);
    kernel->model = kernel_unit(testbed, kernel, UNIT_MODEL);
    g_autoptr(GPtrArray) macros = settings_macros(testbed->settings.define);
    EACH (const Macro, macro, macros)
        check_macro(testbed, kernel, macro->name);
    kernel->descriptions = g_hash_table_new(NULL, NULL);
    kernel->loops = kernel_describe(testbed, kernel, 1);
    kernel->arithmetic = arithmetic_of(kernel);
    const char *path = kernel->source.path;
    if (kernel->loops.outputs == 0)
        die("%s has nothing to check: ARRAYS needs an OUT, an INOUT or a RESULT", path);
    if (kernel->loops.depth == 0)
        die("%s has no loop to offload: put OFFLOAD(depth) before one in STEP", path);
    if (kernel->loops.depth > MOST_DEPTH)
        die("%s has OFFLOAD(%g), and the most is %d", path, kernel->loops.depth, MOST_DEPTH);
}

const char *kernel_pattern(const Testbed *testbed, const Kernel *kernel) {
    g_autoptr(GPtrArray) patterns = split(kernel->loops.patterns, " ");
    EACH (const char, pattern, patterns)
        if (equal(pattern, testbed->setup.inputs))
            return text("%u", pattern_index);
    die("%s has no inputs named '%s'; it has %s", kernel->name, testbed->setup.inputs,
        join(patterns, ", "));
}

const char *kernel_memory_problem(const Testbed *testbed, const Kernel *kernel, double size) {
    Description needs = kernel_describe(testbed, kernel, size);
    double host = needs.host_bytes + (toolchain_has(&testbed->toolchain, "cpu") ? needs.bytes : 0);
    if (host > host_memory())
        return text("needs %s of host memory, and %s are available", format_bytes(host),
                    format_bytes(host_memory()));
    if (testbed->free_memory > 0 && needs.bytes > testbed->free_memory)
        return text("needs %s of device memory, and %s are free", format_bytes(needs.bytes),
                    format_bytes(testbed->free_memory));
    return NULL;
}

static bool arithmetic_is_relaxed(const Toolchain *toolchain) {
    g_autoptr(GPtrArray) flags = split(toolchain->cflags, " ");
    EACH (const char, flag, flags)
        if (toolchain_flag_relaxes(flag))
            return true;
    return false;
}

static const char *optional(const Unit *unit, const char *product) {
    return unit_product(unit, product) ? unit_product(unit, product) : "-";
}

Reply kernel_reference(const Testbed *testbed, const Kernel *kernel, double size,
                       const char *file) {
    const Unit *rounding = kernel_unit(testbed, kernel, UNIT_ROUNDING);
    const char *relaxed = arithmetic_is_relaxed(&testbed->toolchain) ? "1" : "0";
    double seconds = fmax(30, 6 * testbed_timeout(testbed));
    Reply reply =
        reply_of(LIST(unit_product(testbed->runtime, "reference"), text("%.0f", size),
                      unit_product(kernel->model, "serial.so"), testbed->settings.seed,
                      kernel_pattern(testbed, kernel), file, kernel->source.own ? relaxed : NULL,
                      unit_product(rounding, "dithered.so"), optional(rounding, "reordered.so"),
                      optional(rounding, "wide.so")),
                 seconds);
    if (reply.status == STATUS_TIMEOUT)
        reply.note = text("the reference did not finish in %g s at size %.0f: give smaller SIZES, "
                          "or raise TIMEOUT",
                          seconds, size);
    else if (reply.status == STATUS_CRASHED)
        reply.note = text("the serial loop, on the host: %s", reply.note);
    return reply;
}
