#include "analysis/comparison.h"
#include "analysis/construct_matching.h"

static Verdict verdict_of(Interval ratio, double threshold) {
    if (ratio.lo >= 1 / (1 + threshold) && ratio.hi <= 1 + threshold)
        return VERDICT_SAME;
    return ratio.hi < 1 ? VERDICT_FASTER : ratio.lo > 1 ? VERDICT_SLOWER : VERDICT_OPEN;
}

/* A row near the limit of time is run or skipped as noise has it, so only a prediction that has
 * doubled makes a skip a regression. */
static bool status_regressed(const Row *old, const Row *new) {
    if (!row_ok(old) || new->skip == SKIP_NOT_POSSIBLE)
        return false;
    return new->skip != SKIP_TOO_SLOW || !(old->predicted_s > 0) ||
           !(new->predicted_s < 2 * fmax(old->predicted_s, old->time_s));
}

static void add_pair(Comparison *comparison, Pair pair, double threshold, double drift) {
    if (row_ok(pair.old) && row_ok(pair.new)) {
        pair.ratio = estimate_ratio(pair.new, pair.old, drift);
        pair.verdict = verdict_of(pair.ratio, threshold);
        pair.is_judged_in_total = comparison->totals->len &&
                                  pair.new->identity &&pair.new->identity->kind == CONSTRUCT_DATA;
        pair.regressed = !pair.is_judged_in_total && pair.ratio.lo > 1 + threshold;
        comparison->tally[pair.verdict] += !pair.is_judged_in_total;
        add(comparison->timed, g_memdup2(&pair, sizeof pair));
    } else if (pair.old->status != pair.new->status) {
        pair.regressed = status_regressed(pair.old, pair.new);
        add(comparison->changed, g_memdup2(&pair, sizeof pair));
    }
    comparison->regressions += pair.regressed;
}

static void add_totals(Comparison *comparison, const Side *old, const Side *new, double threshold,
                       double drift) {
    if (has_stopped_round(old->totals) || has_stopped_round(new->totals))
        return;
    for (TotalKind kind = 0; kind < TOTAL_KIND_COUNT; kind++) {
        TotalChange change = estimate_total_change(kind, old->totals, new->totals, drift);
        if (isnan(change.ratio.value))
            continue;
        TotalPair *total = NEW(TotalPair, kind, change, verdict_of(change.ratio, threshold),
                               change.ratio.lo > 1 + threshold);
        comparison->tally[total->verdict]++;
        comparison->regressions += total->regressed;
        add(comparison->totals, total);
    }
}

/* Null if the run's own records show nothing amiss. */
static const char *unfinished(const Side *side) {
    if (side->setup.format >= 2 && isnan(side->setup.rows))
        return "did not finish: complete it with RESUME=1";
    if (side->rows->len < side->setup.rows)
        return text("has only %u of the %.0f rows that it measured", side->rows->len,
                    side->setup.rows);
    EACH (const Row, row, side->rows)
        if (row->skip == SKIP_MISSING)
            return "has tasks that did not finish: submit it again";
    return NULL;
}

const char *get_unseeded_command(const Side *side) {
    g_autoptr(GRegex) seed = g_regex_new(" --seed=\\d+", 0, 0, NULL);
    return keep(g_regex_replace_literal(seed, side->setup.command, -1, 0, "", 0, NULL));
}

/* Without a record that it finished or that it asked for less, a run must have most of the rows. */
static bool lacks_too_much(const Comparison *comparison, const Side *old, const Side *new) {
    bool by_choice =
        new->setup.rows > 0 || (*old->setup.command && *new->setup.command &&
                                !equal(get_unseeded_command(old), get_unseeded_command(new)));
    return !by_choice && 2 * comparison->only_old->len > old->rows->len;
}

static void raise_program_objections(Comparison *comparison, const Side *old, const Side *new,
                                     double threshold) {
    if (has_stopped_round(new->totals) && !has_stopped_round(old->totals))
        add(comparison->objections,
            "The program finished in the old run, and was stopped at TIMEOUT in the new one.");
    EACH (const TotalPair, total, comparison->totals)
        if (isnan(total->change.ratio.lo) && total->change.ratio.value > 1 + threshold)
            add(comparison->objections,
                text("The %s is past the threshold (its ratio is %.3f), and has no measured spread "
                     "that could clear it.",
                     total_names[total->kind], total->change.ratio.value));
}

static void raise_objections(Comparison *comparison, const Side *old, const Side *new,
                             double threshold) {
    if (unfinished(old))
        add(comparison->objections, text("The old run %s.", unfinished(old)));
    if (unfinished(new))
        add(comparison->objections, text("The new run %s.", unfinished(new)));
    else if (lacks_too_much(comparison, old, new))
        add(comparison->objections, "The new run lacks most of the old one's rows, and nothing "
                                    "shows that it was meant to.");
    if (comparison->is_same_program)
        raise_program_objections(comparison, old, new, threshold);
    if (!comparison->timed->len && !comparison->totals->len)
        add(comparison->objections, "No row is ok in both runs, so no time was compared.");

    g_autoptr(GArray) unjudged = g_array_new(false, false, sizeof(double));
    EACH (const Pair, pair, comparison->timed)
        if (isnan(pair->ratio.lo) && !pair->is_judged_in_total)
            g_array_append_val(unjudged, pair->ratio.value);
    comparison->without_spread = (int)unjudged->len;
    if (estimate_median(unjudged) > 1 + threshold)
        add(comparison->objections,
            text("Most rows with no measured spread are past the threshold (their median ratio is "
                 "%.3f), and nothing clears them.",
                 estimate_median(unjudged)));
}

/* Maps the name of each construct of the new run to its ConstructMatch, or to null if it has none.
 */
static GHashTable *index_matches(const Side *new, const GPtrArray *matches) {
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Row, row, new->rows)
        if (row->identity)
            g_hash_table_insert(index, (void *)row->kernel, NULL);
    EACH (ConstructMatch, match, matches)
        EACH (const Row, row, match->new_rows)
            g_hash_table_insert(index, (void *)row->kernel, match);
    return index;
}

static bool have_same_program_name(const Side *old, const Side *new) {
    const Row *old_row = old->rows->pdata[0], *new_row = new->rows->pdata[0];
    return equal(old_row->program, new_row->program);
}

/* Removes the counterpart of the new run's `row` from the old run's `unmatched` rows, and returns
 * it; or null. `match` is that of the row's construct, and null for a row that is matched by name.
 */
static const Row *take_counterpart(GHashTable *unmatched, const Row *row,
                                   const ConstructMatch *match) {
    if (match && row_is_construct(row)) {
        EACH (const Row, old_row, match->old_rows)
            g_hash_table_remove(unmatched, old_row);
        return sum_region_rows(match->old_rows);
    }
    if (match && (match->old_rows->len > 1 || match->new_rows->len > 1))
        return NULL;
    Row key = *row;
    if (match)
        key.kernel = ((const Row *)match->old_rows->pdata[0])->kernel;
    const Row *counterpart = g_hash_table_lookup(unmatched, &key);
    g_hash_table_remove(unmatched, &key);
    return counterpart;
}

Comparison comparison_of(const Side *old, const Side *new, double threshold, double drift) {
    Comparison comparison = {.timed = g_ptr_array_new(),
                             .changed = g_ptr_array_new(),
                             .only_old = g_ptr_array_new(),
                             .only_new = g_ptr_array_new(),
                             .totals = g_ptr_array_new(),
                             .objections = g_ptr_array_new()};
    g_autoptr(GHashTable) matches_by_name = NULL;
    if (old->totals && new->totals) {
        g_autoptr(GPtrArray) matches = match_constructs(old->rows, new->rows);
        matches_by_name = index_matches(new, matches);
        comparison.is_same_program = matches->len || have_same_program_name(old, new);
    }
    if (comparison.is_same_program)
        add_totals(&comparison, old, new, threshold, drift);

    g_autoptr(GHashTable) unmatched = row_set_of(old->rows);
    EACH (const Row, row, new->rows) {
        const ConstructMatch *match = NULL;
        bool is_indexed =
            matches_by_name &&
            g_hash_table_lookup_extended(matches_by_name, row->kernel, NULL, (void **)&match);
        bool is_summed = match && row_is_construct(row);
        if (is_summed && row != match->new_rows->pdata[0])
            continue;
        Pair pair = {is_indexed && !match ? NULL : take_counterpart(unmatched, row, match),
                     is_summed ? sum_region_rows(match->new_rows) : row};
        if (pair.old)
            add_pair(&comparison, pair, threshold, drift);
        else
            add(comparison.only_new, row);
    }
    EACH (const Row, row, old->rows)
        if (g_hash_table_contains(unmatched, row))
            add(comparison.only_old, row);
    raise_objections(&comparison, old, new, threshold);
    return comparison;
}
