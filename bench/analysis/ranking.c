#include "analysis/ranking.h"
#include "analysis/estimate.h"
#include "source/frontend/directive_summary.h"

static int by_size_then_time(const void *first, const void *second) {
    const Row *a = (*(const Place *const *)first)->row, *b = (*(const Place *const *)second)->row;
    if (a->size != b->size)
        return a->size < b->size ? 1 : -1;
    return compare_doubles(&a->time_s, &b->time_s);
}

/* Keeps under `key` whichever of its row and this one is larger in size, or faster at one size. */
static void keep_best(GHashTable *table, const char *key, const Row *row) {
    const Row *held = g_hash_table_lookup(table, key);
    if (!held || row->size > held->size || (row->size == held->size && row->time_s < held->time_s))
        g_hash_table_insert(table, (void *)key, (void *)row);
}

static void rank(Ranking *ranking) {
    g_autoptr(GHashTable) largest = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) fastest = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) failing = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Row, row, ranking->rows)
        if (row_failed(row))
            g_hash_table_add(failing, (void *)row->variant);
    /* A variant that is wrong at one size is not ranked at another. */
    EACH (const Row, row, ranking->rows)
        if (row_ok(row) && row->role != ROLE_QUESTION &&
            !g_hash_table_contains(failing, row->variant)) {
            keep_best(largest, row->variant, row);
            keep_best(fastest, text("%.0f", row->size), row);
        }
    EACH (const Row, row, ranking->rows) {
        if (g_hash_table_lookup(largest, row->variant) != row)
            continue;
        const Row *best = g_hash_table_lookup(fastest, text("%.0f", row->size));
        add(ranking->places, NEW(Place, .row = row, .slowdown = row->time_s / best->time_s));
    }
    g_ptr_array_sort(ranking->places, by_size_then_time);

    Place *leader = NULL;
    EACH (Place, place, ranking->places) {
        if (leader && leader->row->size != place->row->size)
            break;
        if (leader && estimate_tied(leader->row, place->row)) {
            place->rank = leader->rank;
            place->tied = leader->tied = true;
        } else {
            place->rank = (int)place_index + 1;
            leader = place;
        }
    }
}

GPtrArray *rankings_of(const GPtrArray *rows) {
    GPtrArray *all = g_ptr_array_new();
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    EACH (const Row, row, rows) {
        const char *hardware =
            *row->hardware || row->tier == TIER_HOST ? row->hardware : row->device;
        const char *key = text("%s\n%s", row_kernel_title(row), hardware);
        Ranking *ranking = g_hash_table_lookup(by_key, key);
        if (!ranking) {
            ranking =
                NEW(Ranking, row_kernel_title(row), hardware, g_ptr_array_new(), g_ptr_array_new());
            g_hash_table_insert(by_key, (void *)key, ranking);
            add(all, ranking);
        }
        add(ranking->rows, row);
    }
    EACH (Ranking, ranking, all)
        rank(ranking);
    return all;
}

const Row *ranking_row_at(const Ranking *ranking, const char *variant, double size) {
    EACH (const Row, row, ranking->rows)
        if (row->size == size && row_ok(row) && equal(row->variant, variant))
            return row;
    return NULL;
}

/* A CPU's ranking cannot show what a GPU needs: teams, threads, many iterations, and no CPU's
 * counts. */
static int fitness_for_gpu(const Row *row) {
    if (!equal(row->target, "cpu"))
        return 0;
    const DirectiveSummary *summary = summarize_directives(row->directive);
    bool has_both_levels = summary->leaves & LEAF_TEAMS && summary->leaves & LEAF_PARALLEL;
    if (!has_both_levels ||
        summary->clause_kinds & (CLAUSE_NUM_TEAMS | CLAUSE_THREAD_LIMIT | CLAUSE_SCHEDULE))
        return has_both_levels;
    return 2 + (summary->clause_kinds & CLAUSE_COLLAPSE || summary->inner_leaves & LEAF_PARALLEL);
}

static size_t length_of(const Row *row) {
    return strlen(row->directive) + strlen(row->switches);
}

const Row *ranking_advised(const Ranking *ranking) {
    /* A row that is tied and yet far behind was only measured badly. */
    const double near_on_cpu = 1.1, widest_tie = 1.25;
    const Row *fastest = NULL, *advised = NULL;
    EACH (const Place, place, ranking->places) {
        const Row *row = place->row;
        if (row->tier != TIER_DIRECTIVE || row->role == ROLE_REPEAT)
            continue;
        fastest = fastest ? fastest : row;
        advised = advised ? advised : row;
        int fitter = fitness_for_gpu(row) - fitness_for_gpu(advised);
        bool near = row->time_s < near_on_cpu * fastest->time_s;
        bool tied = estimate_has_spread(row) && estimate_tied(row, fastest) &&
                    row->time_s < widest_tie * fastest->time_s;
        if (row->size == fastest->size &&
            (fitter ? fitter > 0 && (tied || near) : tied && length_of(row) < length_of(advised)))
            advised = row;
    }
    return advised;
}

const char *ranking_doubt(const Ranking *ranking) {
    const double busy = 0.2; /* of the time spent waiting for a core, or between rounds */
    g_autoptr(GArray) queued = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) deviations = g_array_new(false, false, sizeof(double));
    bool any_spread = false;
    EACH (const Place, place, ranking->places) {
        double deviation = estimate_deviation(place->row);
        any_spread |= estimate_has_spread(place->row);
        if (!isnan(deviation))
            g_array_append_val(deviations, deviation);
        /* A row with more threads than there are cores waits for its own. */
        if (place->row->queued >= 0 && !(place->row->teams > 1 && equal(place->row->target, "cpu")))
            g_array_append_val(queued, place->row->queued);
    }
    if (estimate_median(queued) > busy)
        return text("The machine was too busy to rank these: they waited for a core for %.0f%% of "
                    "their time.",
                    100 * estimate_median(queued));
    if (estimate_median(deviations) > busy)
        return text("The machine was too busy to rank these: a time moved by about %.0f%% from "
                    "round to round.",
                    100 * estimate_median(deviations));
    if (!any_spread && ranking->places->len > 1)
        return "These rows have no spread between rounds, so the order of close ones may be "
               "chance.";
    return NULL;
}
