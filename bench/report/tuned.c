#include "report/tuned.h"
#include "analysis/estimate.h"
#include "base/format.h"
#include "report/answer.h"
#include "report/terminal.h"
#include "toolchain/unit.h"

static const Row *plain_of(const Tuning *tuning) {
    return ((const Attempt *)tuning->attempts->pdata[0])->row;
}

static void print_pragmas(const char *heading, const Attempt *attempt, bool with_loop) {
    printf("  %s\n", heading);
    const Row *row = attempt->row;
    const Region *only =
        row->by_region && row->by_region->len == 1 ? row->by_region->pdata[0] : NULL;
    terminal_print_code(with_loop && only && *only->code ? only->code : row_pragmas(row));
    if (unit_switch(attempt->candidate->switches, "FLAGS"))
        printf("  compiled with %s\n", unit_switch(attempt->candidate->switches, "FLAGS"));
    EACH (const char, entry, attempt->candidate->switches)
        if (unit_switch_is_source(entry) && !g_str_has_prefix(entry, "FLAGS="))
            printf("  with %s\n", entry);
}

static void print_winner(const Tuning *tuning) {
    const Row *fresh = tuning->fresh, *plain = plain_of(tuning);
    print_pragmas(text("Winner, at %s when measured afresh:", format_time(fresh->time_s)),
                  tuning->winner, true);
    printf("  with its arrays on the device: %s\n", fresh->maps);
    if (!row_ok(plain))
        printf("  The plain combined directive ended as %s: %s\n", status_names[plain->status],
               plain->note);
    else if (estimate_tied(fresh, plain) || fresh->time_s > plain->time_s)
        printf("  It is tied with the plain combined directive (%s).\n",
               format_time(plain->time_s));
    else
        printf("  It is %s times faster than the plain combined directive (%s).\n",
               format_number(plain->time_s / fresh->time_s), format_time(plain->time_s));
    if (tuning->simplest == tuning->winner)
        puts("  No simpler directive that was tried is tied with it.");
    else
        print_pragmas(text("Simplest directive tied with it, at %s:",
                           format_time(tuning->simplest->row->time_s)),
                      tuning->simplest, false);
    if (*fresh->cure)
        terminal_say(answer_cause("What holds it back", fresh->cause, fresh->why, fresh->cure));
    if (answer_caveat(fresh))
        printf("  %s\n", answer_caveat(fresh));
}

static const char *gain_of(const Row *row, const Row *base, const char *what) {
    return text(
        "%s: %s times faster than %s%s%s", format_time(row->time_s),
        format_number(base->time_s / row->time_s), what,
        isnan(row->pct_of_limit) ? ""
                                 : text(", at %.0f%% of the device's limit", row->pct_of_limit),
        isnan(row->vs_baseline) ? "" : text(" and %.2f of the baseline's speed", row->vs_baseline));
}

static void print_beyond_directives(const Tuned *tuned) {
    const Row *directive = tuned->search.tunings[REWRITE_DIRECTIVES]->fresh,
              *reshaped = tuned->reshaped.row;
    if (reshaped)
        terminal_say(text("Reshaped, at %s. In it, %s.",
                          gain_of(reshaped, directive, "the best directive"), reshaped->shape));
    else
        terminal_say(tuned->unshaped ? text("It is not reshaped, because %s.", tuned->unshaped)
                                     : "Reshaping adds nothing.");
    if (tuned->blend.row)
        terminal_say(
            text("With each region's own best, %s.",
                 gain_of(tuned->blend.row, reshaped ? reshaped : directive, "one choice for all")));
    EACH (const Part, part, tuned->parts) {
        if (tuned->parts->len < 2)
            break;
        const Rewrite *rewrite = part->rewrite;
        terminal_say(text("%s%s: %s", part->target->name,
                          part->timed ? text(", %s", format_time(part->timed->time_s)) : "",
                          !rewrite ? "the plain directive."
                          : rewrite->kind != REWRITE_DIRECTIVES
                              ? text("reshaped: %s.", describe_changes(rewrite))
                              : ""));
        terminal_print_code(rewrite && rewrite->kind == REWRITE_DIRECTIVES
                                ? row_pragmas(&(Row){.directive = rewrite->directives})
                                : "");
    }
    if (tuned->saved)
        terminal_say(text("The fastest is saved as the kernel %s", tuned->saved));
}

static guint add_rows(GPtrArray *rows, const Tuning *tuning) {
    if (!tuning)
        return 0;
    EACH (const Attempt, attempt, tuning->attempts)
        add(rows, attempt->row);
    if (tuning->fresh)
        add(rows, tuning->fresh);
    return tuning->attempts->len;
}

void tuned_print(const Tuned *tuned) {
    const Tuning *tuning = tuned->search.tunings[REWRITE_DIRECTIVES];
    const Row *plain = plain_of(tuning);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    guint directives = add_rows(rows, tuning),
          shapes = add_rows(rows, tuned->search.tunings[REWRITE_SHORT]);
    shapes += add_rows(rows, tuned->search.tunings[REWRITE_LAUNCH]);
    printf("\n%s at size %.0f on %s: %u of %u candidates measured%s\n", row_kernel_title(plain),
           plain->size, plain->hardware, directives, tuning->possible,
           shapes ? text(", and %s", format_plural(shapes, "shape")) : "");
    terminal_print_unfinished(rows);
    if (!tuning->winner) {
        puts("  There is no winner.");
        return;
    }
    print_winner(tuning);
    print_beyond_directives(tuned);
    g_autoptr(GPtrArray) rankings = rankings_of(rows);
    if (ranking_doubt(rankings->pdata[0]))
        printf("  %s\n", ranking_doubt(rankings->pdata[0]));
}
