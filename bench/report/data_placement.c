#include "report/data_placement.h"
#include "base/format.h"
#include "report/terminal.h"
#include "source/codegen/data_directives.h"
#include "source/codegen/edit.h"
#include "source/codegen/value_printer.h"

const char *describe_transfer_change(RoundTotals before, RoundTotals after) {
    return text("Transfers: %s in %s before, %s in %s after.",
                format_bytes(before.bytes_to_device + before.bytes_from_device),
                format_time(before.transfer_s),
                format_bytes(after.bytes_to_device + after.bytes_from_device),
                format_time(after.transfer_s));
}

/* Prints nothing if the plan is empty. */
static void print_plan(const DataPlan *plan) {
    enum { MAX_KEPT_MAPS = 8 };
    if (plan->placements->len || plan->kept_maps->len)
        puts("\nData placement");
    EACH (const Placement, placement, plan->placements)
        terminal_say(text("%s.", describe_placement(placement)));
    EACH (const KeptMap, kept, plan->kept_maps)
        if (kept_index < MAX_KEPT_MAPS)
            terminal_say(valid_text(text(
                "%s:%d still transfers %s, because %s.", kept->construct->file->name,
                get_directive_line(kept->construct), print_section(kept->section), kept->reason)));
    if (plan->kept_maps->len > MAX_KEPT_MAPS)
        terminal_say(text("Not listed: %s.",
                          format_plural(plan->kept_maps->len - MAX_KEPT_MAPS, "further map")));
}

static int compare_edit_spans(const void *first, const void *second) {
    return compare_spans(&(*(const Edit *const *)first)->span,
                         &(*(const Edit *const *)second)->span);
}

void print_placement_advice(const Program *program, const ProgramPlacement *placement) {
    print_plan(&placement->plan);
    if (placement->plan.placements->len)
        terminal_say("`make tune` measures this placement, and writes these lines as a patch:");
    EACH (const SourceFile, file, program->files) {
        g_autoptr(GPtrArray) edits = copy_array(g_hash_table_lookup(placement->edits, file->name));
        g_ptr_array_sort(edits, compare_edit_spans);
        EACH (const Edit, edit, edits) {
            terminal_say(valid_text(text(
                "%s %s:%d",
                *edit->replacement == '\n' && !file_starts_line(file, edit->span.begin) ? "After"
                                                                                        : "Before",
                file->name, file_get_line(file, edit->span.begin))));
            g_autoptr(GPtrArray) lines = split(edit->replacement, "\n");
            EACH (const char, line, lines)
                terminal_print_code(valid_text(line));
        }
    }
}

void print_placement_result(const Program *program, const ProgramPlacement *placement,
                            const ProgramPlacement *assuming) {
    RoundTotals original = profile_sum_totals(&program->profile);
    print_plan(&placement->plan);
    Preconditions granted = collect_placement_preconditions(placement);
    if (placement->rejection)
        terminal_say(text("The patch leaves the placement out, because %s.", placement->rejection));
    else if (granted.assumptions)
        terminal_say(text("It assumes that %s, as ASSUME=no-host-access grants.",
                          describe_assumptions(&granted)));
    if (!assuming)
        return;
    Preconditions required = collect_placement_preconditions(assuming);
    terminal_say(text(
        "A question: is it true that %s? The source does not show it. If so, "
        "ASSUME=no-host-access takes the program from %s to %s by its data placement alone. %s",
        describe_assumptions(&required), format_time(original.program_s),
        format_time(assuming->totals.program_s),
        describe_transfer_change(original, assuming->totals)));
}
