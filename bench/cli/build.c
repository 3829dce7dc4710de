/* offbench build: builds without running, and lists what it built for scripts/dist.sh. */
#include "toolchain/build.h"
#include "cli/commands.h"
#include "plan/selection.h"
#include "quiz/quiz.h"

static void add_selected(const Testbed *testbed, GPtrArray *units) {
    g_autoptr(GPtrArray) workloads = select_workloads(testbed);
    EACH (const Workload, workload, workloads)
        kernel_add_units(testbed, &workload->kernel, units);
    /* A race check that does not build can be replaced by another, which a second pass builds. */
    for (int pass = 0; pass < 2; pass++) {
        select_units(testbed, workloads, units);
        build_units(&testbed->toolchain, units);
    }
}

int command_build(const Settings *settings) {
    Testbed *testbed = testbed_new(settings, toolchain_open(settings));
    if (!*settings->variant)
        testbed->settings.variant = "all";
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    testbed_add_units(testbed, units);
    add_selected(testbed, units);
    if (*settings->tune) {
        testbed->settings.kernel = settings->tune;
        testbed->settings.variant = "";
        testbed->settings.exhaustive = true;
        add_selected(testbed, units);
    }
    guint must_build = units->len; /* some of the quiz's programs are meant not to */
    if (!*settings->kernel)
        quiz_add_units(testbed, units);
    build_units(&testbed->toolchain, units);

    int status = EXIT_SUCCESS;
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    fputs(fields_write(toolchain_fields, &testbed->toolchain), stdout);
    EACH (Unit, unit, units) {
        if (!g_hash_table_add(listed, unit))
            continue;
        printf("unit %s %s\n", unit->folder, unit->name);
        if (unit_index < must_build && unit->error && unit->kind != UNIT_RACE) {
            fprintf(stderr, "%s does not build:\n%s%s\n", unit->folder, unit->code, unit->log);
            status = EXIT_FINDING;
        }
    }
    return status;
}
