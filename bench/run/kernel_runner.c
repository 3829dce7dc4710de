#include "run/kernel_runner.h"
#include "base/files.h"
#include "run/hyperfine.h"
#include "run/kernel_row.h"
#include "run/kernel_source.h"
#include "run/races.h"
#include "toolchain/build.h"

#include <unistd.h>

static const double inputs_limit_s = 600;
enum { LAUNCHES_IN_TIMEOUT = 6 }; /* a row whose launch leaves no time for these is given up */

/* The right outputs for one size, in a file in memory. */
typedef struct {
    double size;
    int descriptor; /* -1 without a file */
    Status status;
    const char *note;
    Mapping mapping; /* of the size's arrays, once a survey has timed it */
} Reference;

typedef struct {
    Runner runner;
    Testbed *testbed;
    const Kernel *kernel;
    const GArray *sizes;
    GPtrArray *references;
    double fastest_s;    /* of the directives so far */
    const char *library; /* as the baseline names it, once in each process */

    int round, rounds; /* the one in progress, which is 0 in a survey; and those begun */
    Process *worker;   /* null between rounds, and after a failure */
    double open_size;  /* whose inputs the worker holds, or 0 */
} KernelRunner;

Unit *kernel_runner_unit(const Testbed *testbed, const Kernel *kernel, const Candidate *candidate) {
    g_autoptr(GPtrArray) switches = g_ptr_array_copy(kernel->switches, NULL, NULL);
    g_ptr_array_extend(switches, candidate->switches, NULL, NULL);
    if (candidate->tier == TIER_HOST)
        add(switches, "ON_HOST");
    if (candidate->tier == TIER_BASELINE)
        add(switches, "UNOBSERVED=1");
    Source source = kernel->source;
    source.code = candidate->code;
    if (unit_switch(switches, "SOURCE"))
        source.path = text("%s/%s", folder_of(source.path), unit_switch(switches, "SOURCE"));
    return unit_for(&testbed->toolchain, UNIT_VARIANT, source, switches);
}

void kernel_runner_add_units(const Testbed *testbed, const Kernel *kernel,
                             const GPtrArray *candidates, GPtrArray *units) {
    EACH (const Candidate, candidate, candidates) {
        if (candidate->skip)
            continue;
        races_add_units(testbed, kernel, candidate, units);
        kernel_source_add_units(testbed, kernel, candidate, units);
        add(units, kernel_runner_unit(testbed, kernel, candidate));
    }
}

/* A rewrite is given to each region that it suits. Directives need none: they are switches. */
static bool admit(Runner *runner, Candidate *candidate) {
    const KernelRunner *self = (KernelRunner *)runner;
    if (candidate->kind == REWRITE_DIRECTIVES)
        return true;
    g_autoptr(GPtrArray) rewrites = g_ptr_array_new();
    EACH (const Target, target, self->kernel->targets) {
        const Rewrite *rewrite = kernel_source_rewrite(self->testbed, target, candidate);
        add(rewrites, rewrite);
        candidate->rewrite = candidate->rewrite ? candidate->rewrite : rewrite;
    }
    candidate->code = kernel_source_to_measure(self->kernel->targets, rewrites);
    return candidate->rewrite;
}

static void build(Runner *runner, const GPtrArray *candidates) {
    const KernelRunner *self = (KernelRunner *)runner;
    /* A unit that fails can be replaced by another, which a second pass builds. */
    for (int pass = 0; pass < 2; pass++) {
        g_autoptr(GPtrArray) units = g_ptr_array_new();
        kernel_runner_add_units(self->testbed, self->kernel, candidates, units);
        build_units(&self->testbed->toolchain, units);
    }
}

static Row *new_row(Runner *runner, const Candidate *candidate, double size) {
    const KernelRunner *self = (KernelRunner *)runner;
    return kernel_row_new(self->testbed, self->kernel, candidate,
                          kernel_runner_unit(self->testbed, self->kernel, candidate), size);
}

static double work(Runner *runner, double size) {
    const KernelRunner *self = (KernelRunner *)runner;
    Description needs = kernel_describe(self->testbed, self->kernel, size);
    return needs.flops > 0 ? needs.flops : needs.bytes;
}

static void end_round(KernelRunner *self) {
    if (self->worker)
        worker_release(&self->testbed->workers, self->round);
    self->worker = NULL;
}

static void begin_round(Runner *runner, bool survey) {
    KernelRunner *self = (KernelRunner *)runner;
    end_round(self);
    self->round = survey ? 0 : ++self->rounds;
}

static void release_reference(void *item) {
    Reference *reference = item;
    if (reference->descriptor >= 0)
        close(reference->descriptor);
    g_free(reference);
}

static Reference *reference_for(KernelRunner *self, double size) {
    /* One that ran out of time stands for every larger size too. */
    EACH (Reference, reference, self->references)
        if (reference->size == size ||
            (reference->status == STATUS_TIMEOUT && reference->size < size))
            return reference;
    Reference *reference = NEW(Reference, size, -1, STATUS_SKIPPED, .mapping = {NAN, NAN, NAN});
    /* The other sizes' references can be computed again. */
    if (kernel_memory_problem(self->testbed, self->kernel, size))
        g_ptr_array_set_size(self->references, 0);
    add(self->references, reference);
    reference->note = kernel_memory_problem(self->testbed, self->kernel, size);
    if (reference->note)
        return reference;
    g_auto(Reply) reply =
        kernel_reference(self->testbed, self->kernel, size, memory_file(&reference->descriptor));
    reference->status = reply.status;
    reference->note = reply.note;
    return reference;
}

static Reply open_inputs(KernelRunner *self, Reference *reference) {
    self->worker = worker_of(&self->testbed->workers, self->round);
    Reply reply = worker_ask(
        self->worker, inputs_limit_s, "open %s %s %.0f %s %s %d %d", self->testbed->settings.seed,
        kernel_pattern(self->testbed, self->kernel), reference->size,
        unit_product(self->kernel->model, "serial.so"), descriptor_path(reference->descriptor),
        self->round == 0 && isnan(reference->mapping.mapping_s), self->round == 0);
    fields_read(mapping_fields, &reference->mapping, reply.lines);
    self->open_size = reference->size;
    return reply;
}

/* Observing costs one more launch, which a search spares a row that is both slow and far behind. */
static double longest_observed(const KernelRunner *self) {
    const double slow_s = 0.1, far = 10;
    return fmin(self->runner.timeout_s / LAUNCHES_IN_TIMEOUT,
                self->kernel->targets ? fmax(slow_s, far * self->fastest_s) : INFINITY);
}

static Reply ask(KernelRunner *self, const Unit *unit, const Row *row, double budget) {
    if (self->worker && !self->worker->pid)
        self->worker = NULL;
    if (self->worker && self->open_size && self->open_size != row->size) {
        g_auto(Reply) closed = worker_ask(self->worker, inputs_limit_s, "close");
        self->open_size = 0;
    }
    Reference *reference = reference_for(self, row->size);
    if (reference->status != STATUS_OK)
        return (Reply){reference->status == STATUS_TIMEOUT ? STATUS_SKIPPED : reference->status,
                       reference->note, g_ptr_array_new(), ""};
    if (!self->worker || !self->open_size) {
        Reply opened = open_inputs(self, reference);
        if (opened.status != STATUS_OK)
            return opened;
        reply_free(&opened);
    }
    /* A library, a tuned source or a user's step may set itself up in its first launch. */
    bool starts_warm = (row->tier <= TIER_RESHAPED || row->tier == TIER_HOST) &&
                       (!self->kernel->source.own || row->first_s < 1.1 * row->time_s);
    const char *observed = row->status ? NULL : unit_product(unit, "observed.so");
    return worker_ask(self->worker, self->runner.timeout_s, "visit %s %s %g %g %d",
                      unit_product(unit, "timed.so"), observed ? observed : "-", budget,
                      longest_observed(self), starts_warm);
}

/* Fails a row that must not be run, and returns whether it did. */
static bool refuse(const KernelRunner *self, const Candidate *candidate, const Unit *unit,
                   Row *row) {
    if (unit->error) {
        row_fail(row, STATUS_COMPILE_ERROR, unit->error);
        return true;
    }
    RaceCheck check = races_check(self->testbed, self->kernel, candidate, self->sizes);
    row->race_check = check.outcome;
    if (check.race)
        row_fail(row, STATUS_WRONG, check.race);
    return check.race;
}

static Visit visit(Runner *runner, const Candidate *candidate, Row *row, double budget) {
    KernelRunner *self = (KernelRunner *)runner;
    const Unit *unit = kernel_runner_unit(self->testbed, self->kernel, candidate);
    bool first = !row->status;
    if ((first || unit->error) && refuse(self, candidate, unit, row))
        return (Visit){0};
    bool shared = self->testbed->workers.keeping || (self->worker && self->worker->pid);
    g_auto(Reply) reply = ask(self, unit, row, budget);
    /* Another variant may have damaged the process. */
    if (reply.status == STATUS_CRASHED && shared) {
        reply_free(&reply);
        reply = ask(self, unit, row, budget);
    }
    Visit visit = kernel_row_take_visit(row, &reply);
    if (!visit.seconds || !first)
        return visit;

    kernel_row_take_survey(row, &reply, unit,
                           kernel_source_targets(self->testbed, self->kernel, candidate),
                           reference_for(self, row->size)->mapping);
    if (row->by_region && row->size != g_array_index(self->sizes, double, 0) &&
        !self->kernel->targets)
        EACH (Region, region, row->by_region)
            region->code = "";
    if (row->tier == TIER_DIRECTIVE)
        self->fastest_s = fmin(self->fastest_s, row->time_s);
    if (row->tier == TIER_BASELINE)
        row->library = self->library = *row->library ? row->library : self->library;
    if (row->time_s * LAUNCHES_IN_TIMEOUT > runner->timeout_s) {
        row_fail(row, STATUS_TIMEOUT,
                 text("a launch takes %.2g s, so %d would pass the limit of %g s", row->time_s,
                      LAUNCHES_IN_TIMEOUT, runner->timeout_s));
        g_clear_pointer(&visit.seconds, g_array_unref);
    }
    return visit;
}

Runner *kernel_runner_new(Testbed *testbed, const Kernel *kernel, const GArray *sizes) {
    Runner runner = {build,
                     new_row,
                     begin_round,
                     visit,
                     work,
                     testbed_timeout(testbed),
                     testbed->setup.device_threads,
                     admit};
    return &NEW(KernelRunner, runner, testbed, kernel, sizes,
                g_ptr_array_new_with_free_func(release_reference), INFINITY, "")
                ->runner;
}

void kernel_runner_close(Runner *runner) {
    KernelRunner *self = (KernelRunner *)runner;
    end_round(self);
    g_ptr_array_set_size(self->references, 0);
}

void kernel_runner_time_process(Runner *runner, const Candidate *candidate, Row *row) {
    const KernelRunner *self = (KernelRunner *)runner;
    const Testbed *testbed = self->testbed;
    /* A process on a GPU takes long enough to be timed once. */
    int runs = toolchain_has(&testbed->toolchain, "gpu") || row->mapped_s > 0.05 ? 1 : 3;
    const Unit *unit = kernel_runner_unit(testbed, self->kernel, candidate);
    row->process_s = hyperfine_time(
        LIST(unit_product(testbed->runtime, "runner"), testbed->settings.seed,
             kernel_pattern(testbed, self->kernel), text("%.0f", row->size),
             unit_product(self->kernel->model, "serial.so"), unit_product(unit, "timed.so")),
        runs, runs * (runner->timeout_s + 10));
    row->note = isnan(row->process_s) ? "no process_s: the whole process failed or was late" : "";
}
