#include "plan/rounds.h"
#include "analysis/estimate.h"
#include "base/format.h"
#include "base/process.h"
#include "plan/prediction.h"

static const double visit_s = 0.008, close_visit_s = 0.016; /* spent on a visit's samples */
static const double costly_s = 0.05;  /* a launch so long that fewer rounds must do */
static const double clear_loss = 1.5; /* times the leader's time */

/* The launches of all rounds, with room for a wrong prediction. */
enum { LAUNCHES = 12 };

Schedule schedule_new(Runner *runner, guint32 seed) {
    return (Schedule){runner, g_ptr_array_new(), g_rand_new_with_seed(seed),
                      .search_ends = INFINITY, .rounds_end = INFINITY};
}

void schedule_add(Schedule *schedule, const Candidate *candidate, Row *row) {
    add(schedule->entries, NEW(Entry, candidate, row));
}

void schedule_retire(Schedule *schedule, const Row *row) {
    EACH (Entry, entry, schedule->entries)
        entry->retired |= entry->row == row;
}

bool schedule_retired(const Schedule *schedule, const Row *row) {
    EACH (const Entry, entry, schedule->entries)
        if (entry->row == row)
            return entry->retired;
    return false;
}

/* The fastest other row of the same kernel, size and tier; null if there is none. */
static const Row *rival_of(const Schedule *schedule, const Row *row) {
    const Row *rival = NULL;
    EACH (const Entry, entry, schedule->entries) {
        const Row *other = entry->row;
        if (other != row && row_ok(other) && other->size == row->size && other->tier == row->tier &&
            equal(other->kernel, row->kernel) && other->role <= ROLE_PLAIN && !entry->retired &&
            (!rival || other->time_s < rival->time_s))
            rival = other;
    }
    return rival;
}

/* The median over the rows of a size. A row's own spread would make a poor guide: stopping when it
 * happens to be small gives intervals that are too narrow. */
static double usual_deviation(const Schedule *schedule, double size) {
    g_autoptr(GArray) deviations = g_array_new(false, false, sizeof(double));
    EACH (const Entry, entry, schedule->entries)
        if (entry->row->size == size && estimate_has_spread(entry->row))
            g_array_append_vals(deviations, &(double){estimate_deviation(entry->row)}, 1);
    return estimate_median(deviations);
}

/* A variant is ranked at the largest size that it finished. */
static bool is_ranked(const Schedule *schedule, const Row *row) {
    EACH (const Entry, entry, schedule->entries)
        if (row_ok(entry->row) && entry->row->size > row->size &&
            equal(entry->row->variant, row->variant))
            return false;
    return true;
}

int schedule_rounds_wanted(const Schedule *schedule, const Row *row) {
    if (!row_ok(row))
        return 0;
    if (now() > schedule->rounds_end)
        return 2;
    const Row *rival = row->role == ROLE_REPEAT ? NULL : rival_of(schedule, row);
    double gap = rival ? log(row->time_s / rival->time_s) : -INFINITY;
    bool close = fabs(gap) < 4 * usual_deviation(schedule, row->size) ||
                 (rival && estimate_has_spread(row) && estimate_tied(row, rival));
    if (close)
        return row->time_s < costly_s && is_ranked(schedule, row) ? MOST_ROUNDS : LEAST_ROUNDS;
    if (schedule->ranking_only && row->role != ROLE_PLAIN && gap > log(clear_loss))
        return 1;
    return row->time_s > costly_s && gap > log(clear_loss) ? 2 : LEAST_ROUNDS;
}

static int by_size(const void *first, const void *second) {
    return compare_doubles(&(*(Entry *const *)first)->row->size,
                           &(*(Entry *const *)second)->row->size);
}

/* In a survey, a good candidate that runs early sets the timeout for the others. */
static int compare_by_survey_cost(const void *first, const void *second) {
    const Entry *a = *(Entry *const *)first, *b = *(Entry *const *)second;
    double a_cost = a->row->status ? 0 : fmax(a->candidate->cost, 0),
           b_cost = b->row->status ? 0 : fmax(b->candidate->cost, 0);
    return compare_doubles(&a_cost, &b_cost);
}

/* Shuffles, and then sorts by size and cost, which leaves the rows that tie shuffled. */
static void arrange(Schedule *schedule, GPtrArray *entries) {
    for (guint i = entries->len; i > 1; i--) {
        void **other = &entries->pdata[g_rand_int_range(schedule->random, 0, (int)i)];
        void *moved = *other;
        *other = entries->pdata[i - 1];
        entries->pdata[i - 1] = moved;
    }
    g_ptr_array_sort(entries, compare_by_survey_cost);
    g_ptr_array_sort(entries, by_size);
    if (schedule->runner->foresee && entries->len)
        schedule->runner->foresee(schedule->runner, entries);
}

static void visit(Schedule *schedule, const Entry *entry, double budget) {
    Visit visit = schedule->runner->visit(schedule->runner, entry->candidate, entry->row, budget);
    if (visit.seconds && !visit.disturbed)
        estimate_add_round(entry->row, visit.seconds);
    else if (visit.seconds)
        g_array_unref(visit.seconds);
}

static bool ends_size(const GPtrArray *entries, guint index) {
    return index + 1 == entries->len || by_size(&entries->pdata[index], &entries->pdata[index + 1]);
}

static void tell(const Schedule *schedule, const Row *row, bool size_done) {
    if (schedule->listener)
        schedule->listener(schedule->context, row, size_done);
}

/* The candidate's entry at the largest size below `size` that has this status; or null. */
static Entry *entry_below(const Schedule *schedule, const Candidate *candidate, double size,
                          Status status) {
    Entry *found = NULL;
    EACH (Entry, entry, schedule->entries)
        if (entry->candidate == candidate && entry->row->status == status &&
            entry->row->size < size && (!found || entry->row->size > found->row->size))
            found = entry;
    return found;
}

/* Noise only adds time, so the quickest round says most. */
static Precedent precedent_of(const Schedule *schedule, const Entry *entry) {
    if (!entry)
        return (Precedent){0};
    const Row *row = entry->row;
    double seconds = row->time_s;
    if (row->by_round)
        EACH (GArray, round, row->by_round) {
            g_autoptr(GArray) sorted = g_array_copy(round);
            seconds = fmin(seconds, estimate_median(sorted));
        }
    return (Precedent){schedule->runner->work(schedule->runner, row->size), seconds,
                       row->teams * row->threads};
}

/* Why smaller sizes show the row to be too slow; null if they do not. */
static const char *too_slow(const Schedule *schedule, const Entry *entry) {
    Runner *runner = schedule->runner;
    Row *row = entry->row;
    const Entry *late = entry_below(schedule, entry->candidate, row->size, STATUS_TIMEOUT);
    const Entry *last = entry_below(schedule, entry->candidate, row->size, STATUS_OK);
    if (late)
        return text("too slow: it ran out of time at size %.0f", late->row->size);
    if (!last)
        return NULL;
    const Entry *before = entry_below(schedule, entry->candidate, last->row->size, STATUS_OK);
    Precedent precedent = precedent_of(schedule, last);
    row->predicted_s = predict_seconds(precedent_of(schedule, before), precedent,
                                       runner->work(runner, row->size), runner->capacity);
    if (LAUNCHES * row->predicted_s <= runner->timeout_s)
        return NULL;
    return text("too slow: %s at size %.0f predicts %s a launch, and a row has %g s for %d",
                format_time(precedent.seconds), last->row->size, format_time(row->predicted_s),
                runner->timeout_s, LAUNCHES);
}

/* A survey skips on one visit, which can have been unlucky. Once the smaller size has had its
 * rounds, the question is put again. Returns whether any row is to be surveyed after all. */
static bool reconsider_skips(const Schedule *schedule) {
    bool any = false;
    EACH (const Entry, entry, schedule->entries) {
        Row *row = entry->row;
        if (row->skip != SKIP_TOO_SLOW)
            continue;
        row->note = too_slow(schedule, entry);
        if (!row->note) {
            row_fail(row, STATUS_NONE, "");
            any = true;
        }
    }
    return any;
}

void schedule_survey(Schedule *schedule) {
    g_autoptr(GPtrArray) due = g_ptr_array_new();
    EACH (const Entry, entry, schedule->entries)
        if (!entry->row->status)
            add(due, entry);
    if (due->len && !schedule->surveying)
        schedule->runner->begin_round(schedule->runner, true);
    schedule->surveying |= due->len > 0;
    arrange(schedule, due);
    EACH (const Entry, entry, due) {
        const char *slowness = too_slow(schedule, entry);
        if (entry->candidate->skip)
            row_skip(entry->row, SKIP_NOT_POSSIBLE, entry->candidate->skip);
        else if (slowness)
            row_skip(entry->row, SKIP_TOO_SLOW, slowness);
        else
            visit(schedule, entry, visit_s);
        tell(schedule, entry->row, ends_size(due, entry_index));
    }
}

bool schedule_round(Schedule *schedule) {
    g_autoptr(GPtrArray) due = g_ptr_array_new();
    EACH (const Entry, entry, schedule->entries)
        if (!entry->retired && entry->row->rounds < schedule_rounds_wanted(schedule, entry->row))
            add(due, entry);
    if (!due->len) {
        bool any = reconsider_skips(schedule);
        schedule_survey(schedule);
        return any;
    }
    schedule->runner->begin_round(schedule->runner, false);
    schedule->surveying = false;
    arrange(schedule, due);
    EACH (const Entry, entry, due) {
        bool close = schedule_rounds_wanted(schedule, entry->row) == MOST_ROUNDS;
        visit(schedule, entry, close ? close_visit_s : visit_s);
        tell(schedule, entry->row, ends_size(due, entry_index));
    }
    return true;
}
