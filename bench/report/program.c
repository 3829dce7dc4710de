#include "report/program.h"
#include "base/format.h"
#include "report/profiled.h"
#include "report/terminal.h"
#include "report/transfer_advice.h"
#include "run/candidate_rewrite.h"

void program_print_profile(const Program *program, const ProgramPlacement *placement) {
    const Profile *profile = &program->profile;
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    EACH (const Construct, construct, program->constructs)
        add(rows, construct->row);
    g_autoptr(GPtrArray) originals = profiled_rows(rows);
    g_autoptr(GPtrArray) cells = profiled_cells(originals);
    printf("\n%s on %s\n", program->project->name, program->project->testbed->setup.device);
    terminal_table(cells, PROFILED_ALIGN);
    putchar('\n');
    terminal_say(profiled_summary(originals, profile->start_s));
    if (!profile->finished)
        terminal_say(
            "The program was stopped there, and had not ended: raise TIMEOUT to see all of it.");
    EACH (const Row, row, originals)
        if (*row->note)
            terminal_say(text("%s: %s.", row->kernel, row->note));
    g_autoptr(GPtrArray) causes = profiled_causes(originals);
    EACH (const char, cause, causes)
        terminal_say(cause);
    if (profile->wastes->len)
        puts("\nWasteful transfers");
    EACH (const Waste, waste, profile->wastes) {
        terminal_say(describe_waste(waste));
        const char *advice = advise_on_waste(waste, profile->wastes);
        if (*advice &&
            (is_unused_kind(waste->kind) || !covers_construct(program, placement, waste->region)))
            terminal_say(text("    %s", advice));
    }
}

static const char *describe_gain(const Row *row, const Row *base) {
    return text("%s%s, %s times faster", format_time(row->time_s),
                isnan(row->pct_of_limit)
                    ? ""
                    : text(" (%s of the limit)", format_percent(row->pct_of_limit)),
                format_number(base->time_s / row->time_s));
}

static void print_conditions(const Rewrite *rewrite) {
    const Preconditions *preconditions = &rewrite->nest.preconditions;
    if (preconditions->assumptions)
        terminal_say(text("It assumes that %s, as ASSUME=%s grants.",
                          describe_assumptions(preconditions),
                          spell_assumption_kinds(get_assumption_kinds(preconditions))));
    if (rewrite->condition)
        terminal_say("A guard in the patch chooses between the new code and the original loop.");
}

static void print_directive_advice(const Construct *construct, const Advice *advice,
                                   const Row *base) {
    const Pick *pick = &advice->directive;
    if (!pick->row) {
        terminal_say(construct->has_untried_directives
                         ? "No directive alone gives it enough coalesced threads, so the others "
                           "were not tried. UNSHAPED=1 tries them."
                         : "No other directive is faster.");
        return;
    }
    terminal_say(text("Best directive: %s.", describe_gain(pick->row, base)));
    terminal_print_code(row_pragmas(pick->row));
    if (pick->candidate->rewrite->nest.changes->len)
        terminal_say(text("With it, %s.", describe_changes(pick->candidate->rewrite)));
    print_conditions(pick->candidate->rewrite);
}

static void print_reshaping_advice(const Testbed *testbed, const Target *target,
                                   const Advice *advice, const Row *base) {
    const Row *directive = advice->directive.row, *reshaped = advice->reshaped.row,
              *too_long = advice->too_long.row;
    if (reshaped) {
        const Rewrite *rewrite = advice->reshaped.candidate->rewrite;
        terminal_say(
            text("Reshaped: %s%s%s%s.", describe_gain(reshaped, directive ? directive : base),
                 directive ? " again" : "", *reshaped->shape ? ": " : "", reshaped->shape));
        terminal_print_code(rewrite->kind == REWRITE_SHORT ? row_pragmas(reshaped) : "");
        print_conditions(rewrite);
    } else if (!too_long && !testbed->settings.unshaped) {
        const char *reason = explain_unshaped(testbed, target);
        terminal_say(reason ? text("It is not reshaped, because %s.", reason)
                            : "Reshaping adds nothing.");
    }
    if (too_long)
        terminal_say(
            text("A rewrite of %d lines takes %s, which is too small a gain for its length.",
                 advice->too_long.candidate->rewrite->line_count, format_time(too_long->time_s)));
}

void program_print_advice(const Testbed *testbed, const Construct *construct, const Row *base,
                          const Advice *advice) {
    printf("\n%s", construct->site->name);
    if (construct->fixed || !base) {
        putchar('\n');
        terminal_say(text("Left alone, because %s.", construct->fixed));
        return;
    }
    printf(", %s a call\n", format_time(base->time_s));
    print_directive_advice(construct, advice, base);
    print_reshaping_advice(testbed, construct->target, advice, base);
    if (!advice->question.row)
        return;
    const Rewrite *rewrite = advice->question.candidate->rewrite;
    const Preconditions *preconditions = &rewrite->nest.preconditions;
    terminal_say(text("A question: is it true that %s? Neither the source nor a guard can show it. "
                      "If so, ASSUME=%s gives %s than the original%s%s:",
                      describe_assumptions(preconditions),
                      spell_assumption_kinds(get_assumption_kinds(preconditions)),
                      describe_gain(advice->question.row, base),
                      rewrite->nest.changes->len ? ", where " : "", describe_changes(rewrite)));
    terminal_print_code(row_pragmas(advice->question.row));
}

void program_print_fusion(const Construct *construct, const Pick *pick, double separate_s) {
    printf("\n%s, fused\n", construct->site->name);
    if (!pick->row) {
        terminal_say(construct->fixed ? text("Left apart, because %s.", construct->fixed)
                                      : "One kernel gains too little over separate ones.");
        return;
    }
    terminal_say(text("%s than the best separate kernels, which it replaces in the patch: %s.",
                      describe_gain(pick->row, &(Row){.time_s = separate_s}), pick->row->shape));
    print_conditions(pick->candidate->rewrite);
}
