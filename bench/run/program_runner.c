#include "run/program_runner.h"
#include "run/candidate_builds.h"
#include "run/candidate_rewrite.h"
#include "run/region_work.h"
#include "run/replay.h"
#include "source/dataflow/traits.h"
#include "source/frontend/directive_summary.h"
#include "source/transform/cost_model.h"

typedef struct {
    Runner runner;
    Program *program;
    const GPtrArray *constructs;
    CandidateBuilds builds;
    GHashTable *turns; /* for each Row that was foreseen */
    GPtrArray *replays;
    GHashTable *admitted; /* for each Construct, the number of its candidates */
} ProgramRunner;

static Construct *construct_of(const ProgramRunner *self, const Candidate *candidate) {
    EACH (Construct, construct, self->constructs)
        if (equal(construct->site->name, candidate->region))
            return construct;
    g_assert_not_reached();
}

/* The CPU device would warn of more teams than cores, in every run of the patched program. */
static bool has_too_many_teams(const Construct *construct, const Rewrite *rewrite) {
    return equal(construct->row->target, "cpu") &&
           get_clause_count(summarize_directives(rewrite->directives), CLAUSE_NUM_TEAMS) >
               process_cores();
}

/* Every candidate is a copy of the nest to compile, so a long nest gets few. */
static guint count_affordable_candidates(const Target *target) {
    enum { NODE_BUDGET = 40000, MIN_CANDIDATES = 2 };
    g_autoptr(GPtrArray) nodes = list_nodes(target->nest);
    return MAX(NODE_BUDGET / nodes->len, MIN_CANDIDATES);
}

static Replay *replay_of(ProgramRunner *self, Construct *construct) {
    EACH (Replay, replay, self->replays)
        if (replay->construct == construct)
            return replay;
    guint number;
    g_ptr_array_find((GPtrArray *)self->constructs, construct, &number);
    add(self->replays, replay_new(construct, (int)number));
    return self->replays->pdata[self->replays->len - 1];
}

/* Returns the cost in the construct's most costly call. The model is one of a GPU. */
static double estimate_nest_cost(ProgramRunner *self, Construct *construct, const LoopNest *nest) {
    const Testbed *testbed = self->program->project->testbed;
    const Replay *replay = replay_of(self, construct);
    if (toolchain_has(&testbed->toolchain, "cpu") || testbed->settings.exhaustive ||
        !replay->calls || nest->preconditions.refusal)
        return NAN;
    g_autoptr(GArray) values = list_group_values(replay->call[0]);
    return estimate_cost(nest, values, testbed->setup.device_threads);
}

/* A directive that is as bad as a slow original is not worth its run, if a launch is far better. */
static bool is_hopeless_directive(ProgramRunner *self, Construct *construct,
                                  const Candidate *candidate) {
    const double min_cost_gain = 2;
    const Testbed *testbed = self->program->project->testbed;
    LoopNest original = create_loop_nest(construct->target);
    if (candidate->kind == REWRITE_LAUNCH || testbed->settings.unshaped ||
        construct->row->time_s < slow_original_s ||
        !(candidate->cost * min_cost_gain > estimate_nest_cost(self, construct, &original)))
        return false;
    const Rewrite *launch = rewrite_as_plain_launch(testbed, construct->target);
    return !is_question(testbed, launch) &&
           candidate->cost > MAX_COST_RATIO * estimate_nest_cost(self, construct, &launch->nest);
}

static bool admit(Runner *runner, Candidate *candidate) {
    ProgramRunner *self = (ProgramRunner *)runner;
    const Testbed *testbed = self->program->project->testbed;
    Construct *construct = construct_of(self, candidate);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(self->admitted, construct));
    if (construct->fixed || unit_switch(candidate->switches, "FLAGS") ||
        (count >= count_affordable_candidates(construct->target) && !testbed->settings.exhaustive))
        return false;
    const Rewrite *rewrite = rewrite_as_candidate(testbed, construct->target, candidate);
    if (!rewrite || has_too_many_teams(construct, rewrite))
        return false;
    candidate->cost = estimate_nest_cost(self, construct, &rewrite->nest);
    if (is_hopeless_directive(self, construct, candidate)) {
        construct->has_untried_directives = true;
        return false;
    }
    g_hash_table_insert(self->admitted, (void *)construct, GUINT_TO_POINTER(count + 1));
    candidate->rewrite = rewrite;
    construct->reordered_types |= rewrite->nest.reordered_types;
    candidate->role = is_question(testbed, rewrite) ? ROLE_QUESTION : ROLE_NONE;
    return true;
}

static void build(Runner *runner, const GPtrArray *candidates) {
    (void)runner, (void)candidates;
}

static Row *new_row(Runner *runner, const Candidate *candidate, double size) {
    const Construct *construct = construct_of((ProgramRunner *)runner, candidate);
    const Row *original = construct->row;
    Row *row = g_memdup2(original, sizeof *row);
    row->by_round = NULL;
    row_fail(row, STATUS_NONE, "");
    row->variant = candidate->name, row->tier = candidate->tier, row->role = candidate->role,
    row->size = size;
    row->directive =
        candidate->rewrite ? valid_text(candidate->rewrite->directives) : original->directive;
    row->shape = candidate->tier == TIER_RESHAPED ? describe_changes(candidate->rewrite) : "";
    row->traits = candidate->tier == TIER_RESHAPED
                      ? NULL
                      : find_traits(construct->target, row->directive, !equal(row->target, "cpu"));
    row->process_s = candidate->rewrite ? NAN : original->process_s;
    return row;
}

static void begin_round(Runner *runner, bool survey) {
    (void)runner, (void)survey;
}

static RegionCopy get_copy(const ProgramRunner *self, const Candidate *candidate) {
    return (RegionCopy){construct_of(self, candidate), candidate->rewrite};
}

static const char *get_compile_error(const ProgramRunner *self, const Candidate *candidate) {
    return g_hash_table_lookup(self->builds.errors, candidate->rewrite);
}

static bool is_live(const ProgramRunner *self, const Entry *entry) {
    return !construct_of(self, entry->candidate)->fixed &&
           !get_compile_error(self, entry->candidate);
}

/* A survey may use several builds. Rounds are repeated, and compare rivals in one process. */
static void build_entries(ProgramRunner *self, const GPtrArray *entries) {
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(g_free);
    bool is_survey = false, is_built = true;
    EACH (const Entry, entry, entries)
        if (is_live(self, entry)) {
            RegionCopy copy = get_copy(self, entry->candidate);
            add(copies, g_memdup2(&copy, sizeof copy));
            is_survey |= !entry->row->status, is_built &= find_build(&self->builds, copy) != NULL;
        }
    if (!copies->len || (is_built && (is_survey || self->builds.builds->len == 1)))
        return;
    double run_s = self->program->profile.wall_s;
    EACH (const Construct, construct, self->constructs)
        if (g_hash_table_contains(self->builds.references, construct))
            run_s -= construct->row->time_s;
    build_candidates(&self->builds, copies,
                     is_survey ? choose_build_count(&self->builds, copies->len, run_s) : 1);
}

/* Other numbers of teams or threads must not change what a parallel loop computes. Under `simd` and
 * `loop`, the fault could be the compiler's. */
static bool shows_a_race(const Candidate *candidate, const Turn *turn) {
    return turn->status == STATUS_WRONG && candidate->tier == TIER_DIRECTIVE &&
           candidate->rewrite && !candidate->rewrite->nest.preconditions.assumptions &&
           !(summarize_directives(candidate->rewrite->directives)->leaves &
             (LEAF_SIMD | LEAF_LOOP));
}

static TurnCategory get_turn_category(const Candidate *candidate) {
    return candidate->role == ROLE_QUESTION    ? CATEGORY_QUESTION
           : candidate->kind == REWRITE_LAUNCH ? CATEGORY_LAUNCH
           : candidate->kind == REWRITE_SHORT  ? CATEGORY_SHORT
                                               : CATEGORY_DIRECTIVE;
}

static void replay_build(ProgramRunner *self, const CandidateBuild *build,
                         const GPtrArray *entries) {
    EACH (Replay, replay, self->replays)
        g_ptr_array_set_size(replay->turns, 0);
    EACH (const Entry, entry, entries) {
        RegionCopy copy = get_copy(self, entry->candidate);
        if (!is_live(self, entry) || find_build(&self->builds, copy) != build)
            continue;
        Replay *replay = replay_of(self, construct_of(self, entry->candidate));
        Turn *turn = NEW(Turn, find_copy_number(build, copy), .is_verified = row_ok(entry->row),
                         .category = get_turn_category(entry->candidate));
        add(replay->turns, turn);
        g_hash_table_insert(self->turns, entry->row, turn);
        copy.rewrite = g_hash_table_lookup(self->builds.references, copy.construct);
        replay->exact_copy = MAX(find_copy_number(build, copy), 0);
    }
    replay_run(self->program, build->copy, self->replays);
}

/* The fastest copy that has reproduced the bytes of a slow original replaces it as the reference.
 */
static void choose_references(ProgramRunner *self, const GPtrArray *entries) {
    EACH (const Entry, entry, entries) {
        Construct *construct = construct_of(self, entry->candidate);
        Replay *replay = replay_of(self, construct);
        const Turn *turn = g_hash_table_lookup(self->turns, entry->row);
        if (!turn || !turn->copy || turn->status != STATUS_OK || turn->excess != 0 ||
            turn->is_verified || entry->candidate->role == ROLE_QUESTION ||
            construct->row->time_s < slow_original_s)
            continue;
        double seconds = g_array_index(turn->seconds[0], double, 0);
        if (seconds < (replay->exact_s ? replay->exact_s : construct->row->time_s / 2)) {
            replay->exact_s = seconds;
            g_hash_table_insert(self->builds.references, construct,
                                (void *)entry->candidate->rewrite);
        }
    }
}

static void foresee(Runner *runner, const GPtrArray *entries) {
    ProgramRunner *self = (ProgramRunner *)runner;
    build_entries(self, entries);
    g_hash_table_remove_all(self->turns);
    EACH (const CandidateBuild, build, self->builds.builds)
        replay_build(self, build, entries);
    choose_references(self, entries);
    EACH (const Entry, entry, entries) {
        Construct *construct = construct_of(self, entry->candidate);
        const Turn *turn = g_hash_table_lookup(self->turns, entry->row);
        if (turn && !construct->fixed)
            construct->fixed = replay_of(self, construct)->refusal;
        if (turn && !construct->fixed && shows_a_race(entry->candidate, turn))
            construct->fixed =
                text("it races, or depends on its teams and threads: its results change under `%s`",
                     entry->row->directive);
    }
}

static Visit visit(Runner *runner, const Candidate *candidate, Row *row, double budget) {
    (void)budget;
    ProgramRunner *self = (ProgramRunner *)runner;
    Construct *construct = construct_of(self, candidate);
    const Turn *turn = g_hash_table_lookup(self->turns, row);
    if (construct->fixed)
        row_fail(row, STATUS_SKIPPED, construct->fixed);
    else if (!turn)
        row_fail(row, STATUS_COMPILE_ERROR, get_compile_error(self, candidate));
    else if (turn->status != STATUS_OK)
        row_fail(row, turn->status, turn->note);
    else {
        if (!row->status)
            row->time_s = 0, row->mapped_s = construct->site->total.moving_s / row->regions;
        row->status = STATUS_OK;
        row->teams = turn->shape.teams, row->threads = turn->shape.threads;
        return (Visit){replay_seconds(replay_of(self, construct), turn)};
    }
    return (Visit){0};
}

static double work(Runner *runner, double size) {
    (void)runner;
    return size;
}

Runner *program_runner_new(Program *program, const GPtrArray *constructs) {
    Runner runner = {build,          new_row,
                     begin_round,    visit,
                     work,           testbed_timeout(program->project->testbed),
                     .admit = admit, .foresee = foresee};
    return &NEW(ProgramRunner, runner, program, constructs,
                create_candidate_builds(program, constructs), g_hash_table_new(NULL, NULL),
                g_ptr_array_new(), g_hash_table_new(NULL, NULL))
                ->runner;
}
