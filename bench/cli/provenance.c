#include "cli/provenance.h"
#include "base/files.h"
#include "cli/options.h"
#include "plan/catalog.h"
#include "run/hyperfine.h"
#include "run/kernel_runner.h"
#include "toolchain/inputs.h"

#include <unistd.h>

static int by_text(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Leaves out what only picks a device, or names files. */
static const char *openmp_environment(void) {
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (char **entry = environ; *entry; entry++)
        if (g_regex_match_simple(
                "^(OMP_|KMP_|GOMP_|LIBOMPTARGET_|OPENBLAS_|CUBLAS_|NVIDIA_TF32_)[^/]*$", *entry, 0,
                0))
            add(entries, *entry);
    g_ptr_array_sort(entries, by_text);
    return join(entries, " ");
}

Testbed *provenance_open_testbed(const Settings *settings) {
    const char *environment = openmp_environment();
    Testbed *testbed = testbed_new(settings, toolchain_open(settings));
    testbed->setup.environment = environment;
    return testbed;
}

static const char *command_line(const Settings *settings) {
    g_autoptr(GPtrArray) words = options_repeat(settings, true);
    EACH (const char, word, words)
        if (word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-=_,.")])
            words->pdata[word_index] = (void *)keep(g_shell_quote(word));
    return text("offbench %s %s", settings->command, join(words, " "));
}

static const char *commit(void) {
    const char *packed = text("%s/COMMIT", home());
    if (exists(text("%s/.git", home())))
        return process_run(LIST("git", "describe", "--always", "--dirty", "--abbrev=12"), home())
            .output;
    const char *line = exists(packed) ? keep(g_strchomp(g_strdup(read_file(packed)))) : "";
    return *line == '$' ? "" : line;
}

static GPtrArray *units_of(const Testbed *testbed, const Workload *workload) {
    GPtrArray *units = g_ptr_array_new();
    add(units, workload->kernel.model);
    EACH (const Candidate, candidate, workload->candidates)
        add(units, kernel_runner_unit(testbed, &workload->kernel, candidate));
    return units;
}

static const char *build_fingerprint(const Testbed *testbed, const GPtrArray *workloads) {
    g_autoptr(GString) all = g_string_new(name_of(testbed->toolchain.folder));
    EACH (const Workload, workload, workloads) {
        g_autoptr(GPtrArray) units = units_of(testbed, workload);
        EACH (const Unit, unit, units)
            g_string_append_printf(all, " %s %s", unit->name,
                                   inputs_source_id(&testbed->toolchain, unit));
    }
    return hash_of(all->str, 16);
}

void provenance_record(Testbed *testbed, const GPtrArray *workloads) {
    Setup *setup = &testbed->setup;
    g_autoptr(GDateTime) time = g_date_time_new_now_utc();
    setup->date = keep(g_date_time_format(time, "%FT%TZ"));
    setup->format = RESULTS_FORMAT;
    setup->offbench = OFFBENCH_VERSION;
    setup->commit = commit();
    setup->command = command_line(&testbed->settings);
    setup->seed = testbed->settings.seed;
    setup->compiler = testbed->toolchain.compiler;
    setup->cuda_tools = testbed->toolchain.cuda_tools;
    setup->hyperfine = hyperfine_version() ? hyperfine_version() : "";
    setup->build = build_fingerprint(testbed, workloads);
}

/* A file from the kernel's folder keeps its place there. Any other, or one whose place another
 * file has taken, goes into a folder of the kernel's. */
static void keep_source(const Kernel *kernel, const Input *input, const char *folder) {
    const char *beside = text("%s/", absolute(folder_of(kernel->source.path)));
    const char *path = absolute(input->path), *contents = read_file(path);
    const char *place =
        g_str_has_prefix(path, beside) ? text("%s/%s", folder, path + strlen(beside)) : NULL;
    for (int copy = 1; !place || (exists(place) && read_file(place) != contents); copy++)
        place = text("%s/%s-headers/%s%s", folder, kernel->name, copy > 1 ? text("%d/", copy) : "",
                     name_of(path));
    make_folder(folder_of(place));
    if (!exists(place))
        write_file(place, contents);
}

void provenance_keep_sources(const Testbed *testbed, const GPtrArray *workloads,
                             const char *folder) {
    EACH (const Workload, workload, workloads) {
        g_autoptr(GPtrArray) units = units_of(testbed, workload);
        EACH (const Unit, unit, units)
            if (workload->kernel.source.own && unit->inputs)
                EACH (const Input, input, unit->inputs)
                    if (input_is_own(&testbed->toolchain, input) && exists(input->path) &&
                        !g_regex_match_simple("\\.(o|a|so)$", input->path, 0, 0))
                        keep_source(&workload->kernel, input, folder);
    }
}
