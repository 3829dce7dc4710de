#include "report/compared.h"
#include "base/format.h"
#include "report/terminal.h"

static const char *const verdict_names[] = {"faster", "slower", "same", "cannot tell"};

static void print_difference(const char *name, const char *old, const char *new, int *count) {
    if (equal(old, new))
        return;
    printf("%s  %s\n    old: %s\n    new: %s\n", (*count)++ ? "" : "The set-ups differ:\n", name,
           *old ? old : "(none)", *new ? new : "(none)");
}

static void print_changed_sources(const Comparison *comparison, int *count) {
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Pair, pair, comparison->timed)
        if (*pair->old->source_id && *pair->new->source_id &&
            !equal(pair->old->source_id, pair->new->source_id) &&
            g_hash_table_add(told, (void *)pair->new->kernel))
            print_difference(text("source of %s", pair->new->kernel), pair->old->source_id,
                             pair->new->source_id, count);
}

/* From the first pair of rows that differs in each column, and then from run.txt. */
static void print_setups(const Comparison *comparison, const Side *old, const Side *new) {
    static const Field in_rows[] = {FIELD(Row, device),
                                    FIELD_AS("card", Row, device_id),
                                    FIELD(Row, compiler),
                                    FIELD(Row, flags),
                                    {0}};
    static const Field in_setup[] = {FIELD(Setup, driver),
                                     FIELD(Setup, cuda_tools),
                                     FIELD(Setup, environment),
                                     FIELD(Setup, inputs),
                                     FIELD(Setup, offbench),
                                     FIELD(Setup, commit),
                                     {0}};
    int count = 0;
    for (const Field *field = in_rows; field->name; field++) {
        int before = count;
        EACH (const Pair, pair, comparison->timed)
            if (count == before)
                print_difference(field->name, field_text(field, pair->old),
                                 field_text(field, pair->new), &count);
    }
    print_changed_sources(comparison, &count);
    if (comparison->is_same_program && *old->setup.command && *new->setup.command)
        print_difference("command", get_unseeded_command(old), get_unseeded_command(new), &count);
    for (const Field *field = in_setup;
         field->name && old->setup.format > 0 && new->setup.format > 0; field++)
        print_difference(field->name, field_text(field, &old->setup),
                         field_text(field, &new->setup), &count);
    puts(count ? "" : "No difference between the set-ups is recorded.\n");
}

static const char *format_interval(Interval ratio) {
    return isnan(ratio.lo) ? "no spread" : text("%6.3f to %6.3f", ratio.lo, ratio.hi);
}

/* Returns the old name of a construct that has moved, as a suffix for its line; or "". */
static const char *describe_move(const Pair *pair) {
    return g_ascii_strcasecmp(pair->old->kernel, pair->new->kernel)
               ? text(" (was %s)", pair->old->kernel)
               : "";
}

static void print_ratios(const GPtrArray *pairs) {
    int kernel_width = 6, variant_width = 7;
    EACH (const Pair, pair, pairs) {
        kernel_width = MAX(kernel_width, (int)MIN(strlen(pair->new->kernel), 40));
        variant_width = MAX(variant_width, (int)MIN(strlen(pair->new->variant), 60));
    }
    printf("%-*s  %-*s %10s %10s %10s %8s  %-16s  %s\n", kernel_width, "kernel", variant_width,
           "variant", "size", "old ms", "new ms", "new/old", "95% interval", "verdict");
    EACH (const Pair, pair, pairs) {
        const Row *row = pair->new;
        printf("%-*s  %-*s %10lld %10.5g %10.5g %8.3f  %-16s  %s%s%s%s\n", kernel_width,
               row->kernel, variant_width, row->variant, (long long)row->size,
               1e3 * pair->old->time_s, 1e3 * row->time_s, pair->ratio.value,
               format_interval(pair->ratio),
               pair->is_judged_in_total ? "see transfer time" : verdict_names[pair->verdict],
               pair->regressed ? ": REGRESSION" : "", describe_move(pair),
               equal(pair->old->directive, row->directive) ? "" : " (another directive)");
    }
}

static void print_unmatched(const GPtrArray *rows, const char *side) {
    EACH (const Row, row, rows)
        printf("%s  %s %s %.0f\n", row_index ? "" : text("\nOnly in the %s run:\n", side),
               row->kernel, row->variant, row->size);
}

static double get_bytes_moved(const Row *row) {
    return row ? row->bytes_to_device + row->bytes_from_device : NAN;
}

/* Adds a line for a construct whose bytes differ. `old` or `new` is null if that run lacks it. */
static void add_transfer_cells(GPtrArray *cells, const Row *old, const Row *new) {
    const Row *row = new ? new : old;
    g_assert(row);
    if (!row_is_construct(row) || fmax(get_bytes_moved(old), 0) == fmax(get_bytes_moved(new), 0))
        return;
    add(cells, text("%s%s", row->kernel, !old ? " (added)" : !new ? " (removed)" : ""));
    add(cells, format_bytes(get_bytes_moved(old)));
    add(cells, format_bytes(get_bytes_moved(new)));
    add(cells, old ? format_time(row_get_transfer_time(old)) : "");
    add(cells, new ? format_time(row_get_transfer_time(new)) : "");
}

static void print_changed_transfers(const Comparison *comparison) {
    g_autoptr(GPtrArray) cells = split("construct, old bytes, new bytes, old time, new time", ",");
    guint heading_count = cells->len;
    EACH (const Pair, pair, comparison->timed)
        add_transfer_cells(cells, pair->old, pair->new);
    EACH (const Row, row, comparison->only_old)
        add_transfer_cells(cells, row, NULL);
    EACH (const Row, row, comparison->only_new)
        add_transfer_cells(cells, NULL, row);
    if (cells->len == heading_count)
        return;
    puts("\nTransfers that changed:");
    terminal_table(cells, "lrrrr");
}

static void print_totals(const GPtrArray *totals) {
    g_autoptr(GPtrArray) cells = split("total, old, new, new/old, 95% interval, verdict", ",");
    bool lacks_spread = false;
    EACH (const TotalPair, total, totals) {
        const TotalChange *change = &total->change;
        bool is_bytes = total->kind == TOTAL_BYTES;
        const char *(*format_value)(double) = is_bytes ? format_bytes : format_time;
        add(cells, total_names[total->kind]);
        add(cells, format_value(change->old_value));
        add(cells, format_value(change->new_value));
        add(cells, text("%.3f", change->ratio.value));
        add(cells, is_bytes && change->ratio.lo == change->ratio.hi
                       ? "exact count"
                       : format_interval(change->ratio));
        add(cells,
            text("%s%s",
                 is_bytes && total->verdict == VERDICT_FASTER   ? "fewer"
                 : is_bytes && total->verdict == VERDICT_SLOWER ? "more"
                                                                : verdict_names[total->verdict],
                 total->regressed ? ": REGRESSION" : ""));
        lacks_spread |= isnan(change->ratio.lo);
    }
    puts("\nWhole program:");
    terminal_table(cells, "lrrrrl");
    if (lacks_spread)
        puts("A total with no spread cannot be judged: measure both runs with ROUNDS=5, or give "
             "NOISE.");
}

void compared_print(const Comparison *comparison, const Side *old, const Side *new) {
    print_setups(comparison, old, new);
    if (comparison->timed->len)
        print_ratios(comparison->timed);
    EACH (const Pair, pair, comparison->changed)
        printf("%s  %s %s %.0f%s: %s, now %s%s%s%s\n", pair_index ? "" : "\nStatus changed:\n",
               pair->new->kernel, pair->new->variant, pair->new->size, describe_move(pair),
               status_names[pair->old->status], status_names[pair->new->status],
               pair->regressed ? ": REGRESSION" : "", *pair->new->note ? "; " : "",
               pair->new->note);
    print_unmatched(comparison->only_old, "old");
    print_unmatched(comparison->only_new, "new");
    if (comparison->totals->len) {
        print_changed_transfers(comparison);
        print_totals(comparison->totals);
    } else if (comparison->is_same_program) {
        puts("\nThe program's totals are not compared, because TIMEOUT stopped it.");
    }

    const int *tally = comparison->tally;
    printf("\n%d faster, %d slower, %d same, %d cannot tell. %s.\n", tally[VERDICT_FASTER],
           tally[VERDICT_SLOWER], tally[VERDICT_SAME], tally[VERDICT_OPEN],
           format_plural(comparison->regressions, "regression"));
    if (comparison->only_old->len)
        printf("The new run covers %u of the old run's %u rows.\n",
               old->rows->len - comparison->only_old->len, old->rows->len);
    if (comparison->without_spread)
        printf("%s with no spread between rounds cannot be judged, unless you give NOISE.\n",
               format_plural(comparison->without_spread, "row"));
    EACH (const char, objection, comparison->objections)
        puts(objection);
}
