#include "plan/blend.h"
#include "run/kernel_runner.h"
#include "run/kernel_source.h"

static Part part_of(const Testbed *testbed, const Kernel *kernel, const Target *target, Pick pick) {
    Part part = {target, pick.candidate->tier == TIER_RESHAPED
                             ? kernel_source_rewrite(testbed, target, pick.candidate)
                             : kernel_source_as_built(
                                   target, kernel_runner_unit(testbed, kernel, pick.candidate))};
    if (pick.row->by_region)
        EACH (const Region, region, pick.row->by_region)
            part.timed = kernel_source_is_region(target, region) ? region : part.timed;
    return part;
}

GPtrArray *blend_of(const Testbed *testbed, const Kernel *kernel, const Pick *pick) {
    GPtrArray *parts = g_ptr_array_new();
    EACH (const Target, target, kernel->targets) {
        Part part = part_of(testbed, kernel, target, *pick);
        add(parts, g_memdup2(&part, sizeof part));
    }
    return parts;
}

/* A region is timed once in each attempt, so a later and less simple one must win clearly. */
GPtrArray *blend_best(const Testbed *testbed, const Kernel *kernel, const GPtrArray *tunings) {
    const double clearly = 1.05;
    GPtrArray *parts = g_ptr_array_new();
    EACH (const Target, target, kernel->targets) {
        Part *best = NEW(Part, target);
        EACH (const Tuning, tuning, tunings)
            EACH (const Attempt, attempt, tuning->attempts) {
                if (!row_ok(attempt->row))
                    continue;
                Part part =
                    part_of(testbed, kernel, target, (Pick){attempt->candidate, attempt->row});
                if (part.rewrite && part.timed &&
                    (!best->timed || clearly * part.timed->time_s < best->timed->time_s))
                    *best = part;
            }
        add(parts, best);
    }
    return parts;
}

static GPtrArray *rewrites_of(const GPtrArray *parts) {
    GPtrArray *rewrites = g_ptr_array_new();
    EACH (const Part, part, parts)
        add(rewrites, part->rewrite);
    return rewrites;
}

Candidate *blend_candidate(const Kernel *kernel, const GPtrArray *parts, const Candidate *like,
                           const char *name) {
    g_autoptr(GPtrArray) rewrites = rewrites_of(parts);
    Candidate *candidate = NEW(Candidate, name, TIER_DIRECTIVE, .switches = g_ptr_array_new(),
                               .code = kernel_source_to_measure(kernel->targets, rewrites));
    EACH (const char, entry, like->switches)
        if (unit_switch_is_source(entry))
            add(candidate->switches, entry);
    EACH (const Rewrite, rewrite, rewrites)
        if (rewrite && rewrite->kind != REWRITE_DIRECTIVES)
            candidate->tier = TIER_RESHAPED, candidate->rewrite = rewrite;
    return candidate;
}

const char *blend_file(const Kernel *kernel, const GPtrArray *parts, const Candidate *candidate) {
    g_autoptr(GPtrArray) rewrites = rewrites_of(parts);
    const char *macros = "";
    EACH (const char, entry, kernel->switches) {
        const char *name = text("%.*s", (int)strcspn(entry, "="), entry),
                   *value = unit_switch(candidate->switches, name);
        macros = text("%s#define %s %s\n", macros, name,
                      value ? value : unit_switch(kernel->switches, name));
    }
    if (unit_switch(candidate->switches, "FLAGS"))
        macros = text("%s/* It was measured with CFLAGS='%s'. */\n", macros,
                      unit_switch(candidate->switches, "FLAGS"));
    return text("%s%s", replace(macros, " \n", "\n"),
                kernel_source_to_save(kernel, kernel->targets, rewrites));
}
