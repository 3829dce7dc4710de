#include "report/verification.h"
#include "analysis/estimate.h"
#include "base/format.h"
#include "report/data_placement.h"
#include "report/terminal.h"

static void print_profiles(PatchProfiles profiles) {
    RoundTotals before = profiles.before, after = profiles.after;
    if (profiles.places_data)
        terminal_say(describe_transfer_change(before, after));
    terminal_say(text("Kernel time: %s before, %s after (%sx)%s.", format_time(before.kernel_s),
                      format_time(after.kernel_s), format_number(before.kernel_s / after.kernel_s),
                      isnan(profiles.limit_s)
                          ? ""
                          : text(", which is %s of the device's limit",
                                 format_percent(100 * profiles.limit_s / after.kernel_s))));
}

static const char *describe_program_time(const PatchVerification *patch) {
    Interval ratio = estimate_ratio(patch->before, patch->after, NAN);
    const char *times = text("Program time: %s before, %s after",
                             format_time(patch->before->time_s), format_time(patch->after->time_s));
    if (isnan(ratio.lo))
        return text("%s, in one run of the patched program.", times);
    return ratio.lo > 1 ? text("%s (%sx, between %s and %s).", times, format_number(ratio.value),
                               format_number(ratio.lo), format_number(ratio.hi))
                        : text("%s; the difference is within noise.", times);
}

/* Adds "`count` `noun`s`suffix`" to `phrases`, unless `count` is 0. */
static void add_count(GPtrArray *phrases, guint64 count, const char *noun, const char *suffix) {
    if (count)
        add(phrases, text("%s%s", format_plural((double)count, noun), suffix));
}

static void print_agreement(const Project *project, const PatchVerification *patch) {
    const OutputComparison *comparison = &patch->comparison;
    g_autoptr(GPtrArray) compared = g_ptr_array_new();
    add_count(compared, comparison->result_line_count, "line", "");
    add_count(compared, comparison->binary_file_count, "binary file", "");
    guint command_count = project->run_commands->len;
    terminal_say(text("It succeeds, and its output agrees in %s%s%s.", join(compared, " and "),
                      command_count > 1 ? text(", over %u commands", command_count) : "",
                      comparison->rounded_value_count
                          ? text(", with %s within the rounding tolerance",
                                 format_plural((double)comparison->rounded_value_count, "value"))
                          : ""));
}

static void print_masks(const OutputComparison *comparison) {
    g_autoptr(GPtrArray) masked = g_ptr_array_new();
    add_count(masked, comparison->timing_token_count, "token", " with a unit of time or rate");
    add_count(masked, comparison->varying_token_count, "token",
              " that varied between the original's runs");
    add_count(masked, comparison->surplus_line_count, "surplus line",
              " of a kind whose count varies");
    add_count(masked, comparison->diagnostic_count, "warning line", " of the OpenMP runtime");
    if (!masked->len)
        return;
    terminal_say(text("Masked: %s.%s", join(masked, "; "),
                      comparison->mask_example_count ? " The first are shown in brackets:" : ""));
    for (int i = 0; i < comparison->mask_example_count; i++)
        terminal_print_code(comparison->mask_examples[i]);
}

void verification_print(const Project *project, const PatchVerification *patch,
                        PatchProfiles profiles) {
    if (patch->state == PATCH_WITHDRAWN) {
        puts("\nThere is no patch");
        terminal_say(
            text("It was withdrawn, because %s. It is kept as %s.", patch->reason, patch->path));
        return;
    }
    bool is_verified = patch->state == PATCH_VERIFIED;
    puts(is_verified ? "\nWith the patch" : "\nWith the patch, which is not verified");
    if (patch->after)
        terminal_say(describe_program_time(patch));
    if (profiles.after.kernel_s > 0)
        print_profiles(profiles);
    if (is_verified)
        print_agreement(project, patch);
    else
        terminal_say(text("It builds, but is not verified, because %s.", patch->reason));
    print_masks(&patch->comparison);
    if (toolchain_has(&project->testbed->toolchain, "cpu"))
        terminal_say("It was chosen on this CPU, and a GPU may need another.");
    terminal_say(text(is_verified ? "To apply it, in %s:"
                                  : "To apply it and check its results yourself, in %s:",
                      project->patch_directory));
    terminal_print_code(text("patch -p1 < %s", patch->path));
}

void verification_print_alternative(const PatchVerification *patch) {
    terminal_say(patch->state == PATCH_VERIFIED
                     ? text("The patch with directive changes only is %s.", patch->path)
                     : text("The patch with directive changes only is kept as %s, because %s.",
                            patch->path, patch->reason));
}
