#include "analysis/causes.h"
#include "analysis/roofline.h"
#include "analysis/suspects.h"
#include "base/format.h"
#include "source/frontend/directive_summary.h"

static const double near_limit = 75; /* percent */
static const char *const keep_there =
    "Keep an array on the device between the regions, with `target data`, if for every input the "
    "host does not access it between them and no transfer serves to reset it.";

const char *causes_title(Cause cause) {
    return cause == CAUSE_NOT_FOUND ? "no cause found" : replace(cause_names[cause], "-", " ");
}

static const char *share_of_limit(const Row *row) {
    const char *limit = roofline_by_bytes(row)                 ? "memory bandwidth"
                        : row->arithmetic == ARITHMETIC_TENSOR ? "the tensor cores' rate"
                        : row->arithmetic == ARITHMETIC_FP64   ? "the FP64 arithmetic rate"
                                                               : "the arithmetic rate";
    return text("%s of %s", format_percent(row->pct_of_limit), limit);
}

static double share_outside_regions(const Row *row) {
    double inside = 0;
    if (!row->by_region)
        return 0;
    EACH (const Region, region, row->by_region)
        inside += summarize_directives(region->directive)->clause_kinds & CLAUSE_NOWAIT
                      ? INFINITY
                      : region->time_s;
    return 1 - inside / row->time_s;
}

/* Starting threads and a reduction costs several empty regions. That is all there is to a row whose
 * work one thread could do in a moment. */
static Suspect launch_cost(const Row *row, double launches, double seconds, const Setup *setup) {
    double one_thread_s = row->time_s * row->pct_of_limit / 100 * setup->device_threads;
    bool trifle = one_thread_s > 0 && one_thread_s < setup->empty_region_s / 4;
    if (!(seconds < (trifle ? 50 : 2.5) * launches * setup->empty_region_s))
        return (Suspect){0};
    return (Suspect){CAUSE_LAUNCH,
                     text("mostly launch: %s%s, and an empty one takes %s%s",
                          format_plural(launches, "region"), trifle ? " with next to no work" : "",
                          format_time(setup->empty_region_s), trifle ? " on one thread" : ""),
                     "Give a region more work, or fuse it with its neighbours."};
}

/* What explains the row without a look inside its regions. */
static Suspect cause_of_whole(const Row *row, const Setup *setup) {
    if (row->tier == TIER_HOST)
        return (Suspect){CAUSE_HOST,
                         text("on the host, with %s", isnan(row->threads)
                                                          ? "no offload"
                                                          : format_plural(row->threads, "thread")),
                         ""};
    if (row->tier == TIER_BASELINE)
        return (Suspect){CAUSE_LIBRARY, *row->library ? row->library : "the baseline", ""};
    if (*row->program && isnan(row->teams))
        return (Suspect){CAUSE_TRANSFERS, "only moves data", ""};
    if (*row->program) {
        Suspect launch = launch_cost(row, 1, row->time_s, setup);
        return launch.cause || !(row->pct_of_limit >= near_limit)
                   ? launch
                   : (Suspect){CAUSE_NEAR_THE_LIMIT, share_of_limit(row), ""};
    }
    if (roofline_exceeded(row) && !isnan(row->pct_of_limit))
        return (Suspect){
            CAUSE_NEAR_THE_LIMIT,
            text("%s: its %s fit the cache", share_of_limit(row), format_bytes(row->bytes)), ""};
    if (roofline_exceeded(row))
        return (Suspect){CAUSE_LESS_WORK,
                         text("faster than the device can be, so the loop does less than %s claims",
                              roofline_by_bytes(row) ? "BYTES" : "FLOPS"),
                         "Correct the count, or keep the compiler from dropping the work."};
    Suspect launch = launch_cost(row, row->regions > 1 ? row->regions : 1, row->time_s, setup);
    if (launch.cause)
        return launch;
    double share = share_outside_regions(row);
    const char *outside = text("%.0f%% of the time is outside its regions", 100 * share);
    if (share > 0.5 && row->step_bytes > 1024)
        return (Suspect){CAUSE_TRANSFERS,
                         text("%s, where %s are copied", outside, format_bytes(row->step_bytes)),
                         keep_there};
    if (share > 0.5)
        return (Suspect){CAUSE_HOST, text("%s, in host code", outside), "Offload that code too."};
    return row->pct_of_limit >= near_limit
               ? (Suspect){CAUSE_NEAR_THE_LIMIT, share_of_limit(row), ""}
               : (Suspect){0};
}

/* That of the longest region. Each other one with a tenth of the time gets its own. */
static Suspect cause_in_regions(Row *row, const Setup *setup) {
    Region whole = {"", row->directive, .teams = row->teams, .threads = row->threads,
                    .traits = row->traits};
    Suspect main = suspects_first(row, &whole, setup);
    double longest = 0;
    if (!row->by_region)
        return main;
    EACH (Region, region, row->by_region) {
        Suspect suspect = launch_cost(row, region->calls, region->time_s, setup);
        suspect = suspect.cause ? suspect : suspects_first(row, region, setup);
        if (region->time_s > row->time_s / 10)
            region->cause = suspect.cause, region->why = suspect.evidence,
            region->cure = suspect.cure;
        if (region->time_s > longest) {
            longest = region->time_s, main = suspect;
            if (row->by_region->len > 1 && *suspect.evidence)
                main.evidence = text("%s: %s", region->region, suspect.evidence);
        }
    }
    return main;
}

void causes_explain(Row *row, const Row *baseline, const Setup *setup) {
    if (!row_ok(row))
        return;
    roofline_rate(row, setup);
    if (baseline && row_ok(baseline))
        row->baseline_s = baseline->time_s;
    row->vs_baseline = row->baseline_s / row->time_s;
    Suspect suspect = cause_of_whole(row, setup);
    suspect = suspect.cause ? suspect : cause_in_regions(row, setup);
    if (suspect.cause <= CAUSE_NEAR_THE_LIMIT && *row->program && row->role == ROLE_PLAIN &&
        row->regions > 1 && row->mapped_s > 2 * row->time_s)
        suspect = (Suspect){CAUSE_TRANSFERS,
                            text("its transfers take %s times as long as its code",
                                 format_number(row->mapped_s / row->time_s - 1)),
                            keep_there};
    row->cause = suspect.cause ? suspect.cause : CAUSE_NOT_FOUND, row->cure = suspect.cure;
    row->why = *suspect.evidence          ? suspect.evidence
               : isnan(row->pct_of_limit) ? "no cause was found"
                                          : text("no cause was found for %s", share_of_limit(row));
}
