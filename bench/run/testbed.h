/* What every measurement of one run shares: the settings, the toolchain and the device. */
#ifndef TESTBED_H
#define TESTBED_H

#include "results/setup.h"
#include "run/worker.h"
#include "toolchain/unit.h"

typedef struct {
    Settings settings; /* with the seed, the inputs and the device filled in */
    Toolchain toolchain;
    Unit *runtime;
    Setup setup;          /* the device and its limits, once they are known */
    const char *identity; /* tells apart two cards of one model */
    double free_memory;   /* on the device; 0 if it has the host's, or that is unknown */
    Workers workers;
} Testbed;

/* Nothing is built, and the device is not touched yet. */
Testbed *testbed_new(const Settings *settings, Toolchain toolchain);

/* Seconds for one row in one round, or for one run of a program. */
double testbed_timeout(const Testbed *testbed);

/* The runtime, and the programs that measure the limits. */
void testbed_add_units(const Testbed *testbed, GPtrArray *units);

/* Runs a region on the device, and learns what it is. Returns why that failed, or null. */
const char *testbed_probe(Testbed *testbed);

/* Probes, where failure is fatal. Then waits until no other offbench on this host measures on the
 * device, and holds it until exit. For kernels, testbed_measure_limits or workers_settle must
 * follow. */
void testbed_reserve(Testbed *testbed);

/* The tensor cores' limit costs a process of its own, so it is measured only when asked for. */
void testbed_measure_limits(Testbed *testbed, bool tensor);

#endif
