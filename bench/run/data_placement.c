#include "run/data_placement.h"
#include "base/files.h"
#include "base/format.h"
#include "source/codegen/data_directives.h"
#include "source/codegen/edit.h"

#include <unistd.h>

/* Half of the device's memory. A device that shares the host's holds a second copy in it. */
static double get_byte_limit(const Testbed *testbed) {
    return testbed->free_memory > 0
               ? testbed->free_memory / 2
               : (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / 4;
}

ProgramPlacement *plan_placement(const Program *program, int granted_assumptions) {
    const double min_share = 0.005;
    double kernel_s = profile_sum_kernel_time(&program->profile);
    g_autoptr(GPtrArray) directives = g_ptr_array_new();
    EACH (const Site, site, program->profile.sites) {
        const Directive *directive = program_find_directive(program, site->name);
        if (directive && site->total.moving_s > min_share * kernel_s)
            add(directives, directive);
    }
    ProgramPlacement *placement = NEW(
        ProgramPlacement, plan_data_placement(program->codebase, directives, granted_assumptions),
        g_hash_table_new(NULL, NULL));
    add_placement_edits(placement->plan.placements, get_byte_limit(program->project->testbed),
                        placement->edits);
    return placement;
}

/* Returns why the placement cannot be built; or null. */
static const char *build_placed_copy(const Program *program, const ProgramPlacement *placement,
                                     const char *copy) {
    const Project *project = program->project;
    project_copy(project, "source", copy);
    EACH (const SourceFile, file, program->files) {
        const GPtrArray *edits = g_hash_table_lookup(placement->edits, file->name);
        if (edits && project_get_patch_refusal(project, file->name))
            return text("it changes %s, and %s", file->name,
                        project_get_patch_refusal(project, file->name));
        if (edits)
            write_file(project_file(project, copy, file->name), edit_file(file, edits));
    }
    const char *log = project_build(project, copy, NULL),
               *error = log ? strstr(log, "error") : NULL;
    return log ? text("the program does not build with it: %.300s", error ? error : log) : NULL;
}

void measure_placement(const Program *program, ProgramPlacement *placement) {
    const double min_saved_share = 0.05; /* of the transfer time */
    if (!placement->plan.placements->len)
        return;
    placement->rejection = program->profile.finished
                               ? build_placed_copy(program, placement, "placed")
                               : "the original program outlasts TIMEOUT";
    if (placement->rejection)
        return;
    RoundTotals before = profile_sum_totals(&program->profile),
                after = placement->totals = profile_measure_totals(program->project, "placed");
    if (!after.finished)
        placement->rejection = "the program fails or outlasts TIMEOUT with it";
    else if (after.transfer_s > (1 - min_saved_share) * before.transfer_s ||
             after.bytes_to_device + after.bytes_from_device >
                 before.bytes_to_device + before.bytes_from_device)
        placement->rejection =
            text("its transfers take %s for %s, against %s for %s", format_time(after.transfer_s),
                 format_bytes(after.bytes_to_device + after.bytes_from_device),
                 format_time(before.transfer_s),
                 format_bytes(before.bytes_to_device + before.bytes_from_device));
}

bool is_placement_accepted(const ProgramPlacement *placement) {
    return placement->totals.finished && !placement->rejection;
}

Preconditions collect_placement_preconditions(const ProgramPlacement *placement) {
    Preconditions preconditions = {0};
    EACH (const Placement, placed, placement->plan.placements)
        require_all(&preconditions, placed->preconditions);
    return preconditions;
}

bool splits_span(const ProgramPlacement *placement, const SourceFile *file, Span span) {
    const GPtrArray *edits = g_hash_table_lookup(placement->edits, file->name);
    if (edits)
        EACH (const Edit, edit, edits)
            if (edit->span.begin > span.begin && edit->span.begin < span.end)
                return true;
    return false;
}

bool covers_construct(const Program *program, const ProgramPlacement *placement, const char *name) {
    EACH (const Placement, placed, placement->plan.placements)
        if (placed->is_repeated &&
            has_item(placed->constructs, program_find_directive(program, name)))
            return true;
    return false;
}
