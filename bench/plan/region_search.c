#include "plan/region_search.h"
#include "analysis/estimate.h"

/* The least speedups that are worth a changed line, a kernel file's changed loop, and a question.
 */
static const double min_short_speedup = 1.03, min_kernel_speedup = 1.05, min_question_speedup = 1.1;

/* A patch's hunk of more lines than this must reach the speedup over every shorter candidate. */
enum { MAX_SHORT_HUNK_LINES = 10 };
static const double min_long_hunk_speedup = 1.15;

RegionSearch create_region_search(const Testbed *testbed, SearchScope scope, GPtrArray *tunings) {
    RegionSearch search = {0};
    for (int kind = 0; kind < (scope.reshapes ? REWRITE_KIND_COUNT : 1); kind++) {
        Space space = space_new(&testbed->toolchain, (RewriteKind)kind, scope.nest, scope.prefix);
        space.region = scope.region;
        if (!scope.region)
            space_add_macros(&space, settings_macros(testbed->settings.define));
        search.tunings[kind] = tuning_new(space, scope.size);
        search.tunings[kind]->length_tolerance = scope.region ? min_long_hunk_speedup : 0;
        add(tunings, search.tunings[kind]);
    }
    for (int kind = 0; scope.region && kind < REWRITE_LAUNCH && search.tunings[kind]; kind++)
        search.tunings[kind]->rival = search.tunings[REWRITE_LAUNCH],
        search.tunings[kind]->original = scope.original;
    return search;
}

/* By the two rows' own spreads, or by those of all the search's finalists. */
static bool is_faster(const Row *row, const Row *base, const Tuning *tuning, double min_speedup) {
    if (!row_ok(row) || !row_ok(base))
        return row_ok(row) && base->status == STATUS_TIMEOUT;
    g_autoptr(GPtrArray) peers = g_ptr_array_new();
    add(peers, row), add(peers, base);
    if (tuning)
        EACH (const Attempt, attempt, tuning->attempts)
            if (attempt->row && attempt->row != row)
                add(peers, attempt->row);
    return row->time_s * min_speedup < base->time_s &&
           (estimate_ratio(row, base, NAN).hi < 1 || estimate_ratio_among(row, base, peers).hi < 1);
}

bool is_worth_a_change(const Row *row, const Row *base) {
    return is_faster(row, base, NULL, min_short_speedup);
}

/* Returns the search's best; or a simpler or shorter one that is close to it and beats `base`. */
static Pick pick_best(const Tuning *tuning, const Row *base) {
    const Attempt *best = tuning->fresh ? tuning->winner : tuning_fastest(tuning, false);
    if (!best)
        return (Pick){0};
    Pick pick = {best->candidate,
                 tuning->fresh && estimate_has_spread(tuning->fresh) ? tuning->fresh : best->row};
    const Attempt *simplest = tuning->simplest, *shortest = tuning_find_shortest(tuning, best);
    if (shortest != best && is_faster(shortest->row, base, tuning, min_short_speedup))
        return (Pick){shortest->candidate, shortest->row};
    if (simplest && simplest != best && is_faster(simplest->row, base, tuning, min_short_speedup) &&
        simplest->row->time_s < min_short_speedup * pick.row->time_s)
        return (Pick){simplest->candidate, simplest->row};
    return pick;
}

bool justifies_long_hunk(double seconds, double shorter_s) {
    return seconds * min_long_hunk_speedup < shorter_s;
}

/* `shorter_s` is the least time that any shorter candidate has shown, even within its noise. */
static bool justifies_length(Pick pick, const Tuning *tuning, const Row *shorter, double shorter_s,
                             double min_saving_s) {
    const Rewrite *rewrite = pick.candidate->rewrite;
    if (!tuning->space.region)
        return is_faster(pick.row, shorter, tuning, min_kernel_speedup);
    if (rewrite->line_count <= MAX_SHORT_HUNK_LINES)
        return is_faster(pick.row, shorter, tuning, min_short_speedup);
    return is_faster(pick.row, shorter, tuning, min_long_hunk_speedup) &&
           justifies_long_hunk(pick.row->time_s, shorter_s) &&
           !(shorter->time_s - pick.row->time_s < min_saving_s);
}

Advice choose_rewrites(const RegionSearch *search, const Row *original, double min_saving_s) {
    Advice advice = {0};
    const Row *fastest = original; /* of the original and the shorter kinds, chosen or not */
    double shorter_s = INFINITY;
    for (int kind = 0; kind < REWRITE_KIND_COUNT && search->tunings[kind]; kind++) {
        const Tuning *tuning = search->tunings[kind];
        /* A kernel file's `original` is its best directive already. */
        Pick pick = kind == REWRITE_DIRECTIVES && !tuning->space.region
                        ? (Pick){0}
                        : pick_best(tuning, fastest);
        if (!pick.row)
            continue;
        if (justifies_length(pick, tuning, fastest, shorter_s, min_saving_s)) {
            *(kind == REWRITE_DIRECTIVES ? &advice.directive : &advice.reshaped) = advice.chosen =
                pick;
            advice.too_long = (Pick){0};
        } else if (is_faster(pick.row, fastest, tuning, min_kernel_speedup)) {
            advice.too_long = pick;
        }
        fastest = is_faster(pick.row, fastest, tuning, 1) ? pick.row : fastest;
        shorter_s = fmin(shorter_s, tuning_fastest(tuning, false)
                                        ? tuning_fastest(tuning, false)->row->time_s
                                        : INFINITY);
    }
    for (int kind = 0; kind < REWRITE_KIND_COUNT && search->tunings[kind]; kind++) {
        const Attempt *question = tuning_fastest(search->tunings[kind], true);
        if (question &&
            is_faster(question->row, fastest, search->tunings[kind], min_question_speedup)) {
            advice.question = (Pick){question->candidate, question->row};
            fastest = question->row;
        }
    }
    return advice;
}
