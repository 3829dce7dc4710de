#include "analysis/suspects.h"
#include "analysis/roofline.h"
#include "base/format.h"
#include "source/frontend/directive_summary.h"

typedef struct {
    const Row *row;
    const Region *region;
    Traits traits;
    bool gpu;
    double capacity, busy; /* threads that the device holds, or 0; and those that worked, or NaN */
} Scene;

enum { FEW_LOADS = 8 };
static const Suspect innocent = {CAUSE_UNKNOWN, "", "", 1.2};

static const char *workers(const Region *region) {
    return text("%s of %s", format_plural(region->teams, "team"),
                format_plural(region->threads, "thread"));
}

static bool has_leaf(const Scene *scene, int leaves) {
    return summarize_directives(scene->region->directive)->leaves & leaves;
}

/* A GPU is kept busy by about a quarter of the threads that it holds, and any has thousands. */
static double starvation(const Scene *scene) {
    return (!scene->gpu           ? scene->capacity
            : scene->capacity > 0 ? scene->capacity / 4
                                  : 8192) /
           scene->busy;
}

static Suspect serial(const Scene *scene) {
    bool undivided = *scene->region->directive && isnan(scene->busy) &&
                     !has_leaf(scene, LEAF_TEAMS | LEAF_PARALLEL | LEAF_LOOP);
    if (!undivided && !(scene->busy == 1 && starvation(scene) > 1))
        return innocent;
    return (Suspect){CAUSE_SERIAL, "one thread runs all of it",
                     has_leaf(scene, LEAF_PARALLEL)
                         ? "Give its loop more than one iteration, or split its work into parts "
                           "that can be combined."
                         : "Share its loop out with `teams distribute parallel for`.",
                     INFINITY};
}

static Suspect one_thread_a_team(const Scene *scene) {
    if (!scene->gpu || scene->region->threads != 1 || !(scene->region->teams > 1))
        return innocent;
    return (Suspect){CAUSE_ONE_THREAD_A_TEAM,
                     text("%s: the rest of each warp idles", workers(scene->region)),
                     "Write `parallel for` out: `distribute` alone, and `loop` around a call, run "
                     "in generic mode, on one thread of each team.",
                     1e7};
}

/* Returns the literal in the region's clause of `kind`; or NaN. */
static double get_requested_count(const Scene *scene, ClauseKind kind) {
    gint64 count = get_clause_count(summarize_directives(scene->region->directive), kind);
    return count ? (double)count : NAN;
}

static Suspect too_few_threads(const Scene *scene) {
    const Region *region = scene->region;
    double teams = get_requested_count(scene, CLAUSE_NUM_TEAMS),
           threads = get_requested_count(scene, CLAUSE_NUM_THREADS), weight = starvation(scene);
    threads = isnan(threads) ? get_requested_count(scene, CLAUSE_THREAD_LIMIT) : threads;
    if (teams > region->teams || (threads > region->threads && scene->gpu))
        return (Suspect){
            CAUSE_CLAUSE_NOT_HONOURED,
            text("asked for %s x %s, got %.0f x %.0f", isnan(teams) ? "any" : text("%.0f", teams),
                 isnan(threads) ? "any" : text("%.0f", threads), region->teams, region->threads),
            "The clauses are upper bounds: give the loop enough iterations, and keep `num_threads` "
            "within `thread_limit`.",
            weight};
    const char *cure =
        !has_leaf(scene, LEAF_TEAMS) ? "Add `teams distribute`, so that more than one team runs."
        : scene->traits.unshared
            ? text("Share out the loop over %s too, with `collapse` or an inner `parallel for`.",
                   scene->traits.unshared)
        : teams > 0 || threads > 0
            ? "Raise or drop `num_teams` and `thread_limit`."
            : "Give it more iterations, or share an inner sum among threads, as `tune` can.";
    const char *room = !scene->gpu ? text(" on %s", format_plural(scene->capacity, "core"))
                       : scene->capacity > 0
                           ? text(" on a GPU that holds %s", format_count(scene->capacity))
                           : "";
    /* Each of GCC's threads is a warp, and only libomptarget reports its regions. */
    if (scene->gpu && isnan(scene->row->regions) && scene->busy > 0 && !has_leaf(scene, LEAF_SIMD))
        return (Suspect){
            CAUSE_FEW_THREADS,
            text("%s; with GCC each is a warp, of which one lane works", workers(region)),
            "Add `simd`.", fmax(weight, 32)};
    return (Suspect){CAUSE_FEW_THREADS, text("%s%s", workers(region), room), cure, weight};
}

static Suspect too_many_threads(const Scene *scene) {
    if (scene->gpu || !(scene->busy > scene->capacity))
        return innocent;
    return (Suspect){
        CAUSE_MANY_THREADS,
        text("%s on %s", workers(scene->region), format_plural(scene->capacity, "core")),
        "Drop `num_teams` and `thread_limit`.", 1.5};
}

static Suspect uncoalesced(const Scene *scene) {
    const Traits *traits = &scene->traits;
    if (!traits->strided)
        return innocent;
    const char *cure =
        !traits->adjacent
            ? "Store the data in the order in which it is used, such as an array for each field."
        : scene->gpu ? text("Let neighbouring threads take neighbouring values of %s: collapse or "
                            "swap the loops, or let `tune` reshape them.",
                            traits->adjacent)
                     : text("Make the loop over %s the innermost, or let `tune` reshape the nest.",
                            traits->adjacent);
    return (Suspect){scene->gpu ? CAUSE_UNCOALESCED : CAUSE_STRIDED,
                     text("neighbouring %s are %s apart in `%s`",
                          scene->gpu ? "threads" : "iterations", traits->stride, traits->strided),
                     cure, 6};
}

static Suspect no_reuse(const Scene *scene) {
    bool memory_binds =
        scene->row->gflops > 0 && roofline_by_bytes(scene->row) && scene->traits.loads <= FEW_LOADS;
    if (!scene->traits.reloaded || memory_binds)
        return innocent;
    return (Suspect){
        CAUSE_NO_REUSE,
        text("each iteration loads elements of %s that others load too, and uses each once",
             scene->traits.reloaded),
        "Give a thread a block of iterations, which share their loads; `tune` does.", 4};
}

static Suspect few_loads(const Scene *scene) {
    const Traits *traits = &scene->traits;
    if (!scene->gpu || !traits->loads || !roofline_by_bytes(scene->row) ||
        isnan(scene->row->pct_of_limit) || (traits->loads > FEW_LOADS && !traits->long_loop))
        return innocent;
    return (Suspect){
        CAUSE_FEW_LOADS,
        text("a thread starts %s and then waits for memory", format_plural(traits->loads, "load")),
        "Give a thread several iterations, with their loads ahead of their stores; `tune` does.",
        1.5};
}

static Suspect resources(const Scene *scene) {
    enum { ROOMY_REGISTERS = 128, ROOMY_SHARED = 256, SMALL_FRAME = 128 }; /* for each thread */
    const Region *region = scene->region;
    if (region->local_bytes > SMALL_FRAME)
        return (Suspect){CAUSE_SPILLS,
                         text("each thread keeps %s in local memory, which is as slow as any other",
                              format_bytes(region->local_bytes)),
                         "Shrink its private arrays, or index them only by constants, so that they "
                         "fit in registers.",
                         5};
    if (scene->row->pct_of_limit > 50) /* then few threads are enough */
        return innocent;
    if (region->shared_bytes > ROOMY_SHARED * region->threads)
        return (Suspect){
            CAUSE_OCCUPANCY,
            text("a team of %s holds %s of team memory, so few teams fit a multiprocessor",
                 format_plural(region->threads, "thread"), format_bytes(region->shared_bytes)),
            "Shrink the team's arrays, or give it more threads.",
            2 * region->shared_bytes / ROOMY_SHARED / region->threads};
    if (region->registers > ROOMY_REGISTERS)
        return (Suspect){
            CAUSE_OCCUPANCY,
            text("%.0f registers a thread leave room for few threads on a multiprocessor",
                 region->registers),
            "Split the loop, or cap the registers with a larger `thread_limit`.", 2};
    if (scene->gpu && region->threads <= 32)
        return (Suspect){CAUSE_OCCUPANCY,
                         text("%s: one warp a team cannot fill a multiprocessor", workers(region)),
                         "Raise `thread_limit` to 128 or more.", 2};
    return innocent;
}

static Suspect atomics(const Scene *scene) {
    const Traits *traits = &scene->traits;
    if (!traits->atomic)
        return innocent;
    return (Suspect){
        CAUSE_ATOMICS,
        text(traits->one_address ? "every thread updates %s, in turn"
                                 : "threads that meet at %s take turns",
             traits->atomic),
        traits->one_address
            ? "Use a `reduction`."
            : "Add up in each thread or team first, and update the shared element once.",
        traits->one_address ? 30 : 7};
}

static Suspect math(const Scene *scene) {
    if (!scene->traits.math)
        return innocent;
    return (Suspect){
        CAUSE_MATH, text("it calls %s, at tens of instructions a call", scene->traits.math),
        "Call them less often, use the `float` forms or plain products, or allow `-ffast-math`.",
        (scene->gpu ? 1 : 8) + fmin(scene->traits.math_calls, 4)};
}

/* This and the next keep a CPU from its vectors. A GPU has other threads to run meanwhile. */
static Suspect ordered_sum(const Scene *scene) {
    const Traits *traits = &scene->traits;
    if (scene->gpu || !traits->sum ||
        g_regex_match_simple("-(Ofast|ffast-math|fassociative-math)", scene->row->flags, 0, 0))
        return innocent;
    return (Suspect){
        CAUSE_ORDERED_SUM,
        text("each addition to %s waits for the last, because their order may not change",
             traits->sum),
        text("Put `simd` with a `reduction` on the loop over %s, or let `tune` reshape the nest.",
             traits->summed_over),
        4.5};
}

static Suspect index_division(const Scene *scene) {
    if (scene->gpu || !scene->traits.brief ||
        summarize_directives(scene->region->directive)->collapse_depth < 2)
        return innocent;
    return (Suspect){CAUSE_INDEX_DIVISION,
                     "`collapse` finds the indices by a division in every iteration",
                     "On a CPU, drop `collapse`, so that the inner loop can use vectors.", 3};
}

Suspect suspects_first(const Row *row, const Region *region, const Setup *setup) {
    static Suspect (*const tests[])(const Scene *) = {
        serial,      one_thread_a_team, too_few_threads, too_many_threads, uncoalesced,
        no_reuse,    few_loads,         resources,       atomics,          math,
        ordered_sum, index_division};
    Scene scene = {row,
                   region,
                   region->traits ? *region->traits : (Traits){0},
                   !equal(row->target, "cpu"),
                   setup->device_threads,
                   region->teams * region->threads};
    Suspect first = innocent;
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++) {
        Suspect suspect = tests[i](&scene);
        first = suspect.weight > first.weight ? suspect : first;
    }
    return first;
}
