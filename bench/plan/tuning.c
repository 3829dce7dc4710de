#include "plan/tuning.h"
#include "analysis/estimate.h"
#include "base/process.h"
#include "plan/search.h"

typedef void Adopt(void *context, Row *row);

Tuning *tuning_new(Space space, double size) {
    g_autoptr(GArray) all = space_around(&space, (Point){{0}}, ALL_AXES);
    return NEW(Tuning, space, size, g_ptr_array_new(), g_array_new(false, false, sizeof(Probe)),
               all->len);
}

static double seconds_of(const Attempt *attempt, bool question) {
    return attempt && row_ok(attempt->row) && (attempt->row->role == ROLE_QUESTION) == question
               ? attempt->row->time_s
               : INFINITY;
}

const Attempt *tuning_fastest(const Tuning *tuning, bool question) {
    const Attempt *best = NULL;
    EACH (const Attempt, attempt, tuning->attempts)
        best = seconds_of(attempt, question) < seconds_of(best, question) ? attempt : best;
    return best;
}

const Attempt *tuning_find_shortest(const Tuning *tuning, const Attempt *best) {
    const double max_length_ratio = 0.8;
    const Attempt *shorter = NULL;
    EACH (const Attempt, attempt, tuning->attempts)
        if (best &&
            seconds_of(attempt, false) < fmin(tuning->length_tolerance * seconds_of(best, false),
                                              seconds_of(shorter, false)) &&
            attempt->candidate->rewrite->line_count <
                max_length_ratio * best->candidate->rewrite->line_count)
            shorter = attempt;
    return shorter ? tuning_find_shortest(tuning, shorter) : best;
}

static GArray *next_points(const Tuning *tuning, bool exhaustive) {
    if (exhaustive && !tuning->attempts->len && !tuning->unsuited->len)
        return space_around(&tuning->space, (Point){{0}}, ALL_AXES);
    g_autoptr(GArray) probes = g_array_copy(tuning->unsuited);
    EACH (const Attempt, attempt, tuning->attempts)
        g_array_append_vals(probes, &(Probe){attempt->point, seconds_of(attempt, false)}, 1);
    return search_next(&tuning->space, probes);
}

static void exclude_point(Tuning *tuning, Point point) {
    g_array_append_vals(tuning->unsuited, &(Probe){point, INFINITY}, 1);
}

static int compare_by_cost(const void *first, const void *second) {
    double a = (*(const Attempt *const *)first)->candidate->cost,
           b = (*(const Attempt *const *)second)->candidate->cost;
    return (a > b) - (a < b);
}

/* Drops the attempts of `planned` that the cost model rules out, and orders the others by it. */
static void apply_cost_model(Tuning *tuning, GPtrArray *planned) {
    double min_cost = INFINITY;
    for (int i = 0; i < 2; i++)
        EACH (const Attempt, attempt, i ? planned : tuning->attempts)
            if (attempt->candidate->cost > 0 && attempt->candidate->role != ROLE_QUESTION &&
                (!attempt->row || row_ok(attempt->row)))
                min_cost = fmin(min_cost, attempt->candidate->cost);
    for (guint i = planned->len; i-- > 0;)
        if (((const Attempt *)planned->pdata[i])->candidate->cost > MAX_COST_RATIO * min_cost)
            exclude_point(tuning, ((const Attempt *)g_ptr_array_steal_index(planned, i))->point);
    g_ptr_array_sort(planned, compare_by_cost);
}

/* Further steps only refine a launch's parameters, and slow candidates make them costly. */
static bool has_lost_to_rival(const Tuning *tuning) {
    const double min_costly_s = 0.01;
    double best_s = seconds_of(tuning_fastest(tuning, false), false);
    return tuning->rival && isfinite(best_s) && best_s > min_costly_s &&
           best_s > MAX_COST_RATIO * seconds_of(tuning_fastest(tuning->rival, false), false);
}

/* Returns the attempts of the search's next step that has any, with no rows yet. */
static GPtrArray *plan_step(Tuning *tuning, Runner *runner, bool exhaustive) {
    GPtrArray *planned = g_ptr_array_new();
    for (bool has_points = !has_lost_to_rival(tuning); has_points && !planned->len;) {
        g_autoptr(GArray) points = next_points(tuning, exhaustive);
        has_points = points->len;
        for (guint i = 0; i < points->len; i++) {
            Point point = g_array_index(points, Point, i);
            Candidate *candidate = space_candidate(&tuning->space, point);
            if (!runner->admit || runner->admit(runner, candidate))
                add(planned, NEW(Attempt, point, candidate));
            else
                exclude_point(tuning, point);
        }
        apply_cost_model(tuning, planned);
    }
    return planned;
}

/* The searches come in order of importance, and the step ends after `max_count` candidates.
 * Returns how many candidates there were. */
static guint take_step(Schedule *schedule, const GPtrArray *tunings, bool exhaustive, Adopt *adopt,
                       double max_count) {
    Runner *runner = schedule->runner;
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    EACH (Tuning, tuning, tunings) {
        g_autoptr(GPtrArray) planned = plan_step(tuning, runner, exhaustive);
        EACH (const Attempt, attempt, planned)
            if (candidates->len + 1 <= max_count)
                add(candidates, attempt->candidate), add(tuning->attempts, attempt);
    }
    runner->build(runner, candidates);
    EACH (const Tuning, tuning, tunings)
        EACH (Attempt, attempt, tuning->attempts)
            if (!attempt->row) {
                attempt->row = runner->new_row(runner, attempt->candidate, tuning->size);
                adopt(schedule->context, attempt->row);
                schedule_add(schedule, attempt->candidate, attempt->row);
            }
    schedule_survey(schedule);
    return candidates->len;
}

/* Keeps the fastest few, the simplest and the shortest of those nearly as fast, and the best
 * question. */
static void retire_losers(Schedule *schedule, const Tuning *tuning) {
    const double near = 1.03;
    const Attempt *simplest = tuning_fastest(tuning, false);
    const Attempt *shortest = tuning_find_shortest(tuning, simplest);
    double best_s = seconds_of(simplest, false);
    EACH (const Attempt, attempt, tuning->attempts)
        if (simplest && seconds_of(attempt, false) < near * best_s &&
            space_complexity(attempt->point) < space_complexity(simplest->point))
            simplest = attempt;
    EACH (const Attempt, attempt, tuning->attempts) {
        int faster = 0;
        EACH (const Attempt, other, tuning->attempts)
            faster += seconds_of(other, false) < seconds_of(attempt, false);
        bool finalist = attempt->row->role == ROLE_QUESTION
                            ? attempt == tuning_fastest(tuning, true)
                            : faster < schedule->finalists || attempt == simplest ||
                                  attempt == shortest || attempt->row->role == ROLE_PLAIN;
        /* A lost search is left only for the sake of a patch with its kind of change alone. */
        if (has_lost_to_rival(tuning) && attempt->row->role != ROLE_QUESTION)
            finalist = !faster && !(near * best_s > tuning->original->time_s);
        if (!finalist)
            schedule_retire(schedule, attempt->row);
    }
}

/* Among those that have had the rounds that they want. */
static const Attempt *leader_of(const Schedule *schedule, const Tuning *tuning) {
    const Attempt *best = NULL;
    EACH (const Attempt, attempt, tuning->attempts)
        if (!schedule_retired(schedule, attempt->row) &&
            seconds_of(attempt, false) < seconds_of(best, false))
            best = attempt;
    return best;
}

static bool any_leader_lacks_rounds(const Schedule *schedule, const GPtrArray *tunings) {
    EACH (const Tuning, tuning, tunings) {
        const Attempt *leader = leader_of(schedule, tuning);
        if (leader && leader->row->rounds < LEAST_ROUNDS)
            return true;
    }
    return false;
}

/* The fastest of many is partly the luckiest, so its figure comes from further rounds alone. */
static Row *repeat_of(const Row *row, const char *name) {
    Row *repeat = g_memdup2(row, sizeof *row);
    repeat->variant = name;
    repeat->role = ROLE_REPEAT;
    repeat->by_round = NULL;
    repeat->by_region = row->by_region ? g_ptr_array_ref(row->by_region) : NULL;
    repeat->rounds = 0;
    repeat->time_lo_s = repeat->time_hi_s = NAN;
    return repeat;
}

static const Attempt *simplest_tied(const Tuning *tuning) {
    const Attempt *simplest = tuning->winner;
    EACH (const Attempt, attempt, tuning->attempts)
        if (isfinite(seconds_of(attempt, false)) && estimate_has_spread(attempt->row) &&
            (estimate_tied(attempt->row, tuning->fresh) ||
             attempt->row->time_s < tuning->fresh->time_s) &&
            space_complexity(attempt->point) < space_complexity(simplest->point))
            simplest = attempt;
    return simplest;
}

/* Each step's pace says how many more candidates there is time for, beside one more build of the
 * finalists. */
static void take_steps(Schedule *schedule, const GPtrArray *tunings, bool exhaustive,
                       Adopt *adopt) {
    const double finalist_steps = 2; /* the finalists' rounds take about as long as these */
    int stage_count = 0, step_count = 0;
    EACH (const Tuning, tuning, tunings)
        stage_count = MAX(stage_count, exhaustive ? 1 : tuning->space.stages);
    for (double max_count = INFINITY;;) {
        step_count++;
        schedule->planned_share = step_count / (MAX(stage_count, step_count) + finalist_steps);
        double began = now(), count = take_step(schedule, tunings, exhaustive, adopt, max_count);
        if (!count)
            return;
        max_count = (schedule->search_ends - now()) * count / (now() - began) -
                    (double)schedule->finalists * tunings->len;
    }
}

void tuning_run(Schedule *schedule, const GPtrArray *tunings, bool exhaustive, Adopt *adopt) {
    schedule->ranking_only = true;
    take_steps(schedule, tunings, exhaustive, adopt);
    schedule->planned_share = 0;
    EACH (const Tuning, tuning, tunings)
        if (schedule->finalists)
            retire_losers(schedule, tuning);
    while (any_leader_lacks_rounds(schedule, tunings) && schedule_round(schedule))
        continue;
    bool afresh = now() < schedule->rounds_end;
    EACH (Tuning, tuning, tunings) {
        tuning->winner = leader_of(schedule, tuning);
        tuning->fresh = tuning->winner ? tuning->winner->row : NULL;
        if (!tuning->winner || !afresh)
            continue;
        Row *fresh = repeat_of(tuning->winner->row,
                               text("%s%swinner", tuning->space.prefix,
                                    tuning->space.kind == REWRITE_SHORT ? "short-" : ""));
        adopt(schedule->context, fresh);
        schedule_add(schedule, tuning->winner->candidate, fresh);
        tuning->fresh = fresh;
    }
    while (schedule_round(schedule))
        continue;
    EACH (Tuning, tuning, tunings) {
        if (tuning->winner && !(row_ok(tuning->fresh) && row_ok(tuning->winner->row)))
            tuning->winner = NULL;
        tuning->simplest = tuning->winner ? simplest_tied(tuning) : NULL;
    }
}
