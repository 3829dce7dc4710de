#include "report/answer.h"
#include "analysis/causes.h"
#include "analysis/estimate.h"
#include "analysis/roofline.h"
#include "base/format.h"

const char *const answer_headings[] = {"rank",   "variant", "size",     "time",        "+/-",
                                       "slower", "rate",    "of limit", "vs baseline", "why"};

const char *const answer_apart =
    "These did not reach that size. Each is held against the fastest at its own.";

static const char *at_size(const Row *row) {
    return *row->program ? "" : text(" at size %.0f", row->size);
}

const char *answer_size(const Ranking *ranking) {
    return ranking->places->len ? at_size(((const Place *)ranking->places->pdata[0])->row) : "";
}

void answer_cells(const Place *place, const char *cells[ANSWER_COLUMNS]) {
    const Row *row = place->row;
    double spread = 50 * (row->time_hi_s - row->time_lo_s) / row->time_s;
    bool by_bytes = roofline_by_bytes(row);
    double rate = by_bytes ? row->gbps : row->gflops;
    const char *values[] = {
        place->rank ? text("%s%d", place->tied ? "=" : "", place->rank) : "",
        row->variant,
        place->rank ? "" : text("%.0f", row->size),
        format_time(row->time_s),
        isnan(spread) ? "" : text(spread < 99.95 ? "%.1f%%" : "%.0f%%", spread),
        text("%sx", format_number(place->slowdown)),
        isnan(rate) ? "" : text("%s %s", format_number(rate), by_bytes ? "GB/s" : "GFLOP/s"),
        isnan(row->pct_of_limit) ? "" : text("%.1f%%", row->pct_of_limit),
        isnan(row->vs_baseline) ? ""
                                : text(row->vs_baseline < 0.01 ? "%.1g" : "%.2f", row->vs_baseline),
        row->cause && row->cause != CAUSE_LIBRARY ? causes_title(row->cause) : row->why,
    };
    memcpy((void *)cells, (const void *)values, sizeof values);
}

const char *answer_caveat(const Row *row) {
    if (!*row->race_check || equal(row->race_check, RACE_CHECK_PASSED))
        return NULL;
    return text("A race could have gone unseen, because the race check was %s.", row->race_check);
}

static void say(GPtrArray *findings, const char *sentence) {
    if (sentence)
        add(findings, NEW(Finding, sentence, ""));
}

/* Each region's loop is kept with one of the variant's rows. */
static const char *code_of(const Ranking *ranking, const Row *best) {
    EACH (const Row, row, ranking->rows) {
        g_autoptr(GPtrArray) loops = g_ptr_array_new();
        if (row->by_region && equal(row->variant, best->variant))
            EACH (const Region, region, row->by_region)
                if (*region->code)
                    add(loops, row->by_region->len > 1
                                   ? text("/* %s */\n%s", region->region, region->code)
                                   : region->code);
        if (loops->len)
            return join(loops, "\n");
    }
    return row_pragmas(best);
}

static bool is_clearly_faster(const Row *row, const Row *other) {
    return row->time_s < other->time_s && !estimate_tied(row, other);
}

/* The row with the plain directive, and with the same changes to its source as `best`. */
static const Row *plain_like(const Ranking *ranking, const Row *plain, const Row *best) {
    EACH (const Row, row, ranking->rows)
        if (row_ok(row) && row->size == plain->size && equal(row->switches, best->switches) &&
            equal(row->directive, plain->directive))
            return row;
    return NULL;
}

static void add_gain(GPtrArray *findings, const Ranking *ranking, const Row *best,
                     const Row *plain) {
    const Row *mine = ranking_row_at(ranking, best->variant, plain->size);
    if (!mine || plain == mine)
        return;
    if (!is_clearly_faster(mine, plain)) {
        say(findings, text("The data cannot show it to be faster than the plain directive, %s.",
                           plain->variant));
        return;
    }
    const Row *between =
        equal(best->switches, plain->switches) ? NULL : plain_like(ranking, plain, best);
    say(findings, text("At size %.0f it is %s times faster than the plain directive, %s%s.",
                       plain->size, format_number(plain->time_s / mine->time_s), plain->variant,
                       between ? text(": %s gives %s of that, and the directive %s", best->switches,
                                      format_number(plain->time_s / between->time_s),
                                      format_number(between->time_s / mine->time_s))
                               : ""));
}

static void find_best_directive(GPtrArray *findings, const Ranking *ranking) {
    enum { MOST_NAMED = 6 };
    const Row *best = ranking_advised(ranking), *plain = NULL, *faster = NULL;
    if (!best)
        return;
    g_autoptr(GPtrArray) ties = g_ptr_array_new();
    EACH (const Place, place, ranking->places) {
        const Row *row = place->row;
        bool rival = row->tier == TIER_DIRECTIVE && row != best && row->role != ROLE_REPEAT &&
                     row->size == best->size;
        if (rival && estimate_tied(best, row) && ties->len <= MOST_NAMED)
            add(ties, ties->len == MOST_NAMED ? "others" : row->variant);
        faster = !faster && rival && is_clearly_faster(row, best) ? row : faster;
        plain = row->role == ROLE_PLAIN && !*row->program ? row : plain;
    }
    add(findings, NEW(Finding,
                      text("Best directive: %s%s, %s%s%s%s.", best->variant,
                           *best->switches ? text(" (with %s)", best->switches) : "",
                           format_time(best->time_s), at_size(best),
                           ties->len ? ", tied with " : "", join(ties, ", ")),
                      code_of(ranking, best)));
    say(findings, answer_caveat(best));
    if (faster)
        say(findings, text("Here %s is %.0f%% faster, but it suits a GPU less well.",
                           faster->variant, 100 * (best->time_s / faster->time_s - 1)));
    if (plain)
        add_gain(findings, ranking, best, plain);
}

static void find_best_of(GPtrArray *findings, const Ranking *ranking, Tier tier,
                         const char *heading) {
    EACH (const Place, place, ranking->places) {
        const Row *row = place->row;
        if (row->tier != tier)
            continue;
        const char *ratio = isnan(row->vs_baseline)
                                ? ""
                                : text(", %.2f times the baseline's speed", row->vs_baseline);
        say(findings,
            text("%s: %s, %s%s%s.%s", heading, row->variant, format_time(row->time_s), at_size(row),
                 ratio, *row->shape ? text(" In it, %s.", row->shape) : ""));
        return;
    }
}

GPtrArray *answer_findings(const Ranking *ranking) {
    GPtrArray *findings = g_ptr_array_new_with_free_func(g_free);
    find_best_directive(findings, ranking);
    find_best_of(findings, ranking, TIER_RESHAPED, "Best reshaped");
    find_best_of(findings, ranking, TIER_PORTABLE, "Best portable OpenMP");
    find_best_of(findings, ranking, TIER_EXTENSION, "Best with extensions");
    find_best_of(findings, ranking, TIER_ALGORITHM, "Best by another algorithm");
    find_best_of(findings, ranking, TIER_UNKNOWN,
                 "Fastest of the variants whose tier is not given");
    say(findings, ranking_doubt(ranking));
    return findings;
}

const char *answer_cause(const char *subject, Cause cause, const char *why, const char *cure) {
    return text("%s: %s. %c%s. %s", subject, causes_title(cause),
                !g_regex_match_simple("^\\S+:", why, 0, 0) ? g_ascii_toupper(*why) : *why,
                why + (*why != 0), cure);
}

/* The fastest row that lacks the cause, and whose directive differs from this one's in one thing.
 */
static const char *contrast_for(const Ranking *ranking, const Row *row) {
    enum { ONE_CHANGE = 2 }; /* words, as in `parallel for` or `teams distribute` */
    g_autoptr(GPtrArray) own = split(row->directive, " ;");
    const Row *best = NULL;
    EACH (const Row, other, ranking->rows) {
        if (!row_ok(other) || other->size != row->size || other->tier != row->tier ||
            other->cause == row->cause || other->role > ROLE_PLAIN ||
            !equal(other->switches, row->switches) || !is_clearly_faster(other, row))
            continue;
        g_autoptr(GPtrArray) words = split(other->directive, " ;");
        int changes = 0;
        EACH (const char, word, own)
            changes += !g_ptr_array_remove(words, (void *)word);
        if (changes + words->len <= ONE_CHANGE && (!best || other->time_s < best->time_s))
            best = other;
    }
    return best ? text(" %s differs in one thing, and is %s times faster.", best->variant,
                       format_number(row->time_s / best->time_s))
                : "";
}

GPtrArray *answer_causes(const Ranking *ranking) {
    GPtrArray *sentences = g_ptr_array_new();
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    const Row *advised = ranking_advised(ranking);
    if (advised)
        add(rows, advised);
    EACH (const Place, place, ranking->places)
        if (place->row->role == ROLE_PLAIN)
            add(rows, place->row);
    EACH (const Place, place, ranking->places)
        add(rows, place->row);
    guint told = 0;
    EACH (const Row, row, rows) {
        if (!*row->cure || told >> row->cause & 1)
            continue;
        told |= 1U << row->cause;
        add(sentences, text("%s%s", answer_cause(row->variant, row->cause, row->why, row->cure),
                            contrast_for(ranking, row)));
        if (row == advised && row->by_region)
            EACH (const Region, region, row->by_region)
                if (*region->cure && region->cause != row->cause)
                    add(sentences, answer_cause(text("%s, at %s", row->variant, region->region),
                                                region->cause, region->why, region->cure));
    }
    return sentences;
}

const char *answer_device_note(const GPtrArray *rankings) {
    bool cpu = false;
    EACH (const Ranking, ranking, rankings)
        EACH (const Row, row, ranking->rows)
            cpu |= row_ok(row) && equal(row->target, "cpu");
    return cpu ? "These rankings are this CPU's, and a GPU's can differ by hundreds of times. "
                 "offbench's results/h100/ has the shipped kernels on an H100."
               : NULL;
}
