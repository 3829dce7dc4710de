/* offbench doctor: checks each link from compiler to device, and stops at the first broken one. */
#include "base/files.h"
#include "cli/commands.h"
#include "report/gnuplot.h"
#include "run/hyperfine.h"
#include "run/testbed.h"

static void sound(const char *link, const char *finding) {
    printf("ok      %-16s%.*s\n", link, (int)strcspn(finding, "\n"), finding);
}

static int broken(const char *link, const char *cure) {
    printf("BROKEN  %-16s%s\n", link, cure);
    return EXIT_FINDING;
}

/* scripts/toolchain.sh names each link before it checks it, and describes it afterwards. */
static int check_toolchain(const Toolchain *toolchain) {
    const struct {
        const char *id, *name, *finding;
    } links[] = {{"device", "device", toolchain->device},
                 {"compiler", "compiler", toolchain->compiler},
                 {"offload", "device runtime", toolchain->offload},
                 {"cuda_tools", "CUDA tools", toolchain->cuda_tools}};
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++) {
        if (toolchain->problem && !toolchain->prebuilt && equal(toolchain->checking, links[i].id))
            return broken(links[i].name, toolchain->problem);
        if (*links[i].finding)
            sound(links[i].name, links[i].finding);
    }
    return toolchain->problem ? broken("build", toolchain->problem) : EXIT_SUCCESS;
}

static int check_device(Testbed *testbed) {
    const Toolchain *toolchain = &testbed->toolchain;
    if (toolchain_has(toolchain, "nvidia")) {
        Finished smi = process_run(
            LIST("nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader"), NULL);
        if (!smi.ok)
            return broken("driver",
                          "nvidia-smi does not answer. Install or repair NVIDIA's driver; "
                          "or, to run on another host, use 'make dist' or 'make submit'");
        sound("driver", smi.output);
    } else if (toolchain_has(toolchain, "gpu")) {
        if (!exists("/dev/kfd"))
            return broken("driver",
                          "there is no /dev/kfd. Load the amdgpu driver, and install ROCm");
        sound("driver", "/dev/kfd");
    }
    const char *problem = testbed_probe(testbed);
    if (problem)
        return broken("target region",
                      text("%s. Check that DEVICE is this card's architecture, and look at "
                           "CUDA_VISIBLE_DEVICES, OMP_DEFAULT_DEVICE and OMP_TARGET_OFFLOAD",
                           problem));
    sound("target region", text("ran on %s", testbed->setup.device));
    return EXIT_SUCCESS;
}

/* What offbench runs without, but less well. */
static int check_feature(const Toolchain *toolchain, const char *feature, const char *link,
                         const char *finding, const char *loss) {
    if (toolchain_has(toolchain, feature))
        sound(link, finding);
    else if (toolchain_has(toolchain, "clang") && !toolchain->prebuilt)
        return broken(link, text("%s: it %s", loss, toolchain_lacks(toolchain, feature)));
    return EXIT_SUCCESS;
}

int command_doctor(const Settings *settings) {
    Toolchain toolchain = toolchain_find(settings);
    if (check_toolchain(&toolchain) || check_device(testbed_new(settings, toolchain)))
        return EXIT_FINDING;
    const char *hyperfine = hyperfine_version(), *gnuplot = gnuplot_version();
    if (!hyperfine)
        return broken("hyperfine", HYPERFINE_CURE);
    sound("hyperfine", hyperfine);
    if (!gnuplot)
        return broken("gnuplot", "it is missing, so runs work but have no plots or report: run "
                                 "'make setup', or install gnuplot-nox");
    sound("gnuplot", gnuplot);
    return check_feature(&toolchain, "archer", "race check", "Archer",
                         "your own kernels run without one") ||
           check_feature(&toolchain, "libclang", "reading", "libclang",
                         "there is no PROGRAM and no reshaping");
}
