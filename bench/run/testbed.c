#include "run/testbed.h"
#include "toolchain/build.h"

/* The names that the runtime and variants/limits/ give these. */
static const Field device_fields[] = {FIELD(Testbed, identity),
                                      FIELD_AS("memory", Testbed, free_memory),
                                      FIELD_AS("device", Testbed, setup.device),
                                      FIELD_AS("driver", Testbed, setup.driver),
                                      FIELD_AS("capacity", Testbed, setup.device_threads),
                                      FIELD_AS("cache", Testbed, setup.device_cache),
                                      {0}};
static const Field limit_fields[] = {
    FIELD_AS("gbps", Setup, limit_gbps),         FIELD_AS("fp32", Setup, limit_fp32_gflops),
    FIELD_AS("fp64", Setup, limit_fp64_gflops),  FIELD_AS("tensor", Setup, limit_tensor_gflops),
    FIELD_AS("launch_s", Setup, empty_region_s), {0}};

Testbed *testbed_new(const Settings *settings, Toolchain toolchain) {
    Testbed *testbed = NEW(Testbed, *settings, toolchain);
    testbed->runtime = unit_shipped(&toolchain, UNIT_RUNTIME, "bench/runtime");
    fields_clear(setup_fields, &testbed->setup);
    testbed->settings.device = toolchain.device;
    if (!*settings->seed)
        testbed->settings.seed = text("%d", g_random_int_range(1, 1000000));
    testbed->setup.inputs = *settings->inputs ? settings->inputs : "random";
    return testbed;
}

double testbed_timeout(const Testbed *testbed) {
    if (!isnan(testbed->settings.timeout))
        return testbed->settings.timeout;
    return *testbed->settings.program ? DEFAULT_PROGRAM_TIMEOUT_S
           : *testbed->settings.sizes ? 60
                                      : 5;
}

static Unit *limits_unit(const Testbed *testbed, const char *name) {
    return unit_shipped(&testbed->toolchain, UNIT_EXPERIMENT, text("variants/limits/%s.c", name));
}

void testbed_add_units(const Testbed *testbed, GPtrArray *units) {
    add(units, testbed->runtime);
    add(units, limits_unit(testbed, "limits"));
    if (toolchain_has(&testbed->toolchain, "hopper"))
        add(units, limits_unit(testbed, "tensor"));
}

const char *testbed_probe(Testbed *testbed) {
    build_unit(&testbed->toolchain, testbed->runtime);
    if (testbed->runtime->error)
        return testbed->runtime->error;
    g_auto(Reply) reply = workers_open(&testbed->workers, unit_product(testbed->runtime, "runner"));
    fields_read(device_fields, testbed, reply.lines);
    return reply.status == STATUS_OK ? NULL : reply.note;
}

void testbed_reserve(Testbed *testbed) {
    const char *problem = testbed_probe(testbed);
    if (problem)
        die("cannot offload to %s: %s. 'offbench doctor' checks each link of the chain",
            testbed->toolchain.device, problem);
    process_lock(testbed->identity, "Waiting for another offbench to finish with this device.\n");
    if (*testbed->settings.program)
        process_stop(worker_of(&testbed->workers, 0), NULL);
    else
        testbed->free_memory -= workers_start_ahead(&testbed->workers, testbed->free_memory);
}

static void measure_limits(Testbed *testbed, const char *name) {
    const double patience_s = 120;
    Unit *unit = limits_unit(testbed, name);
    build_unit(&testbed->toolchain, unit);
    if (unit->error)
        die("cannot measure the device's limits: %s", unit->error);
    g_auto(Reply) reply = reply_of(LIST(unit_product(unit, "experiment.out")), patience_s);
    if (reply.status != STATUS_OK)
        die("cannot measure the device's limits: %s", reply.note);
    fields_read(limit_fields, &testbed->setup, reply.lines);
}

void testbed_measure_limits(Testbed *testbed, bool tensor) {
    workers_settle(&testbed->workers);
    measure_limits(testbed, "limits");
    if (tensor)
        measure_limits(testbed, "tensor");
}
