#include "toolchain/toolchain.h"
#include "base/files.h"
#include "base/process.h"

/* clang-format off */
const Field toolchain_fields[] = {
    FIELD(Toolchain, device), FIELD(Toolchain, compiler), FIELD(Toolchain, offload),
    FIELD(Toolchain, cuda_tools), FIELD(Toolchain, cc), FIELD(Toolchain, cflags),
    FIELD(Toolchain, features), FIELD(Toolchain, runtime), FIELD(Toolchain, folder),
    FIELD(Toolchain, checking), FIELD(Toolchain, notice), {0},
};
/* clang-format on */

static const char *build_root(void) {
    const char *chosen = g_getenv("OFFBENCH_BUILD");
    if (chosen && *chosen)
        return absolute(chosen);
    bool checkout = exists(text("%s/Makefile", home()));
    return checkout ? text("%s/build", home()) : text("%s/offbench/build", g_get_user_cache_dir());
}

static void set_environment(const Toolchain *toolchain) {
    /* libomptarget reaches OMPT by opening libomp.so by name, which an rpath does not serve. The
     * CUDA folders come last, for cuBLAS and CUPTI, and then an OpenBLAS of `make setup`. */
    const char *cuda = g_getenv("CUDA_HOME") ? g_getenv("CUDA_HOME") : "/usr/local/cuda";
    const char *inherited = g_getenv("LD_LIBRARY_PATH") ? g_getenv("LD_LIBRARY_PATH") : "";
    g_autoptr(GPtrArray) path = split(text("%s:%s:%s/lib64:%s/extras/CUPTI/lib64:%s/lib",
                                           toolchain->runtime, inherited, cuda, cuda, own_tools()),
                                      ":");
    g_setenv("LD_LIBRARY_PATH", join(path, ":"), true);

    /* The CPU device otherwise gives num_teams(5) only as many teams as it has cores. */
    g_setenv("KMP_TEAMS_THREAD_LIMIT", text("%d", MAX(process_cores(), 16)), false);
    g_setenv("LC_ALL", "C", true);

    /* The make that started offbench must not pass its variables to the one that builds. */
    for (const char *const *name = LIST("MAKEFLAGS", "MFLAGS", "MAKELEVEL"); *name; name++)
        g_unsetenv(*name);
}

static const char *prebuilt_problem(const Toolchain *toolchain, const Settings *settings) {
    if (*settings->device && !equal(settings->device, toolchain->device))
        return text("this pack was built for %s, not %s", toolchain->device, settings->device);
    if (*settings->cc || *settings->cflags)
        return "this pack has no compiler: give the compiler and its flags to 'make dist'";
    return NULL;
}

/* The compiler runs in the build folder, so paths from the user's own folder are made absolute. */
static const char *with_absolute_paths(const char *flags) {
    g_autoptr(GPtrArray) words = split(flags, " \t\n");
    EACH (const char, word, words) {
        const char *option = "";
        for (const char *const *known = LIST("-I", "-L", "-isystem", "-iquote", "-include"); *known;
             known++)
            option = g_str_has_prefix(word, *known) ? *known : option;
        const char *path = word + strlen(option);
        /* Spaces are kept apart from those between the flags. */
        if (*path && *path != '-' && exists(path))
            words->pdata[word_index] =
                (void *)text("%s%s", option, replace(absolute(path), " ", "\x1f"));
    }
    return join(words, " ");
}

static Finished run_script(const char *device, const char *cc) {
    return process_run(
        LIST("bash", text("%s/scripts/toolchain.sh", home()), build_root(), device, cc), NULL);
}

Toolchain toolchain_find(const Settings *settings) {
    const char *packed = text("%s/programs/toolchain.txt", home());
    Toolchain toolchain = {.prebuilt = exists(packed)};
    Finished script = toolchain.prebuilt ? (Finished){true, read_file(packed), ""}
                                         : run_script(settings->device, settings->cc);
    g_autoptr(GPtrArray) lines = split(script.output, "\n");
    fields_clear(toolchain_fields, &toolchain);
    fields_read(toolchain_fields, &toolchain, lines);
    if (toolchain.prebuilt) {
        toolchain.folder = text("%s/programs", home());
        toolchain.runtime = text("%s/lib", home());
        toolchain.problem = prebuilt_problem(&toolchain, settings);
    } else {
        toolchain.cflags = with_absolute_paths(settings->cflags);
        toolchain.problem = script.ok ? NULL : script.errors;
    }
    if (*toolchain.notice)
        fprintf(stderr, "%s\n", toolchain.notice);
    set_environment(&toolchain);
    return toolchain;
}

Toolchain toolchain_open(const Settings *settings) {
    Toolchain toolchain = toolchain_find(settings);
    if (toolchain.problem)
        die("%s", toolchain.problem);
    return toolchain;
}

void toolchain_restore(const Toolchain *toolchain) {
    const char *settings = text("%s/toolchain.mk", toolchain->folder);
    if (!exists(settings) &&
        (!run_script(toolchain->device, toolchain->cc).ok || !exists(settings)))
        die("%s was deleted during the run, and cannot be made again as it was", toolchain->folder);
}

bool toolchain_has(const Toolchain *toolchain, const char *feature) {
    return strstr(text(" %s ", toolchain->features), text(" %s ", feature));
}

const char *toolchain_lacks(const Toolchain *toolchain, const char *feature) {
    static const char *const needs[][2] = {
        {"cpu", "the CPU device"},
        {"gpu", "a GPU"},
        {"nvidia", "an NVIDIA GPU"},
        {"nvcc", "an NVIDIA GPU, and an nvcc that knows it"},
        {"clang", "Clang"},
        {"archer",
         "Clang with Archer and the thread sanitizer, which 'make setup' installs as root"},
        {"libclang", "Clang with its libclang, which 'make setup' installs"},
        {"hopper", "a Hopper GPU (sm_90), Clang's ompx_bare, and CUDA tools no later than 12.6"},
    };
    if (toolchain_has(toolchain, feature))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++)
        if (equal(needs[i][0], feature))
            return text("needs %s", needs[i][1]);
    die("a table of variants needs the unknown feature '%s'", feature);
}

bool toolchain_flag_relaxes(const char *flag) {
    return g_regex_match_simple(
        "^-(Ofast|f(fast-math|unsafe-math|associative-math|reciprocal-math|approx-func|finite-math|"
        "no-honor-|no-signed-zeros|fp-model=(fast|aggressive)|denormal-fp|gpu-flush|gpu-approx|"
        "cuda-flush|cuda-approx|veclib|cx-limited|single-precision-constant)|mrecip|mdaz-ftz)",
        flag, 0, 0);
}
