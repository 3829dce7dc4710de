#include "run/replay.h"
#include "base/files.h"
#include "base/format.h"
#include "run/host.h"
#include "runtime/common/channel.h"
#include "source/dataflow/targets.h"
#include "source/dataflow/temporary_arrays.h"
#include "source/ir/loop_nest.h"

/* One line of the probe's plan. */
typedef struct {
    Replay *replay;
    int call;
    GPtrArray *turns;   /* the first is the reference, which computes the expected results */
    bool done, idle;    /* the reference changed nothing */
    double reached_s;   /* from the start of the process to the first turn */
    double reference_s; /* the duration of the reference's turn, with the snapshot */
} Line;

/* A group matters by its time; or by its calls, which a wrong choice could make costly. */
static double weight_of(const struct ob_site *site, const struct ob_group *group) {
    return fmax(group->seconds / site->seconds, 0.5 * (double)group->calls / (double)site->calls);
}

/* A few calls that took long may only have been interrupted. */
static bool is_a_kind(const struct ob_site *site, const struct ob_group *group) {
    return group->slowness ? group->calls > 1 && group->seconds > site->seconds / 4
                           : group->seconds > 0;
}

Replay *replay_new(Construct *construct, int number) {
    const struct ob_site *site = &construct->site->total;
    Replay *replay = NEW(Replay, construct, number, .turns = g_ptr_array_new());
    for (unsigned taken = 0; replay->calls < MOST_CALLS;) {
        const struct ob_group *best = NULL;
        for (const struct ob_group *group = site->group; group < site->group + site->groups;
             group++)
            if (!(taken >> (group - site->group) & 1) && is_a_kind(site, group) &&
                (!best || weight_of(site, group) > weight_of(site, best)))
                best = group;
        if (!best)
            break;
        taken |= 1U << (best - site->group);
        replay->call[replay->calls++] = best;
    }
    return replay;
}

GArray *replay_seconds(const Replay *replay, const Turn *turn) {
    GArray *mean = g_array_new(false, true, sizeof(double));
    double calls = 0;
    guint count = G_MAXUINT;
    for (int i = 0; i < replay->calls; i++) {
        calls += (double)replay->call[i]->calls;
        count = MIN(count, turn->seconds[i]->len);
    }
    g_array_set_size(mean, count);
    for (int i = 0; i < replay->calls; i++)
        for (guint sample = 0; sample < count; sample++)
            g_array_index(mean, double, sample) += g_array_index(turn->seconds[i], double, sample) *
                                                   (double)replay->call[i]->calls / calls;
    return mean;
}

static double get_original_seconds(const Replay *replay, int call) {
    return replay->call[call]->seconds / (double)replay->call[call]->calls;
}

static bool is_turn_due(const Turn *turn, int call) {
    return !turn->status && !turn->seconds[call];
}

/* Returns a candidate that can replace the original as the reference of `call`, or null. That is
 * the fastest one that has reproduced the original's bytes; or any, if all are verified already. */
static Turn *find_reference_candidate(const Replay *replay, int call) {
    Turn *exact = NULL, *verified = NULL;
    bool are_all_verified = true;
    EACH (Turn, turn, replay->turns)
        if (is_turn_due(turn, call)) {
            are_all_verified &= turn->is_verified;
            verified = turn;
        } else if (turn->copy && turn->seconds[call] && turn->excess == 0 &&
                   (!turn->status || turn->status == STATUS_OK) &&
                   (!exact || g_array_index(turn->seconds[call], double, 0) <
                                  g_array_index(exact->seconds[call], double, 0))) {
            exact = turn;
        }
    return exact                ? NEW(Turn, exact->copy, .category = exact->category)
           : are_all_verified   ? verified
           : replay->exact_copy ? NEW(Turn, replay->exact_copy, .category = CATEGORY_LAUNCH)
                                : NULL;
}

static Turn *select_reference(const Replay *replay, int call) {
    EACH (Turn, turn, replay->turns)
        if (!turn->copy && is_turn_due(turn, call))
            return turn;
    Turn *candidate =
        !replay->needs_original && get_original_seconds(replay, call) >= slow_original_s
            ? find_reference_candidate(replay, call)
            : NULL;
    return candidate ? candidate : NEW(Turn, 0);
}

static GPtrArray *list_due_lines(const GPtrArray *replays) {
    GPtrArray *lines = g_ptr_array_new();
    EACH (Replay, replay, replays)
        for (int call = 0; call < replay->calls && !replay->refusal; call++) {
            Line *line = NEW(Line, replay, call, g_ptr_array_new());
            Turn *reference = select_reference(replay, call);
            bool is_due = false;
            add(line->turns, reference);
            EACH (Turn, turn, replay->turns) {
                is_due |= is_turn_due(turn, call);
                if (is_turn_due(turn, call) && turn != reference)
                    add(line->turns, turn);
            }
            if (is_due)
                add(lines, line);
        }
    return lines;
}

static const char *format_name_list(const GPtrArray *names) {
    return text(",%s%s", join(names, ","), names->len ? "," : "");
}

/* Returns the plan's lists OUTPUTS and TEMPORARIES. */
static const char *format_array_lists(const Target *target) {
    g_autoptr(GPtrArray) outputs = list_output_arrays(target);
    g_autoptr(GPtrArray) temporaries = list_temporary_elements(target);
    EACH (const Node, element, temporaries)
        temporaries->pdata[element_index] = (void *)get_base_name(element);
    return text("%s %s", format_name_list(outputs), format_name_list(temporaries));
}

static void write_plan(const Program *program, const GPtrArray *lines) {
    const Testbed *testbed = program->project->testbed;
    g_autoptr(GString) plan = g_string_new("");
    g_string_printf(plan, "%g\n",
                    testbed->free_memory > 0 ? testbed->free_memory : host_memory() / 2);
    EACH (const Line, line, lines) {
        const Target *target = line->replay->construct->target;
        const struct ob_group *group = line->replay->call[line->call];
        g_string_append_printf(
            plan, "%d %ld %d %s", line->replay->number,
            line->replay->construct->starts_idle ? group->later_call : group->first_call,
            program->relaxed ? REORDERS_FLOAT | REORDERS_DOUBLE
                             : target->reordered_types | line->replay->construct->reordered_types,
            format_array_lists(target));
        EACH (const Turn, turn, line->turns)
            g_string_append_printf(plan, " %d", turn->copy);
        g_string_append_c(plan, '\n');
    }
    write_file(project_path(program->project, "plan"), plan->str);
}

static bool has_original_reference(const Line *line) {
    return !((const Turn *)line->turns->pdata[0])->copy;
}

/* Sets the status of `turn` from its results so far. */
static void update_status(const Replay *replay, Turn *turn) {
    bool is_complete = true;
    for (int call = 0; call < replay->calls; call++)
        is_complete &= turn->seconds[call] != NULL;
    if (isinf(turn->excess)) {
        turn->status = STATUS_WRONG;
        turn->note = "its results are not the original's";
    } else if (turn->excess > 1) {
        turn->status = STATUS_SKIPPED;
        turn->note = "its results differ from the original's by more than rounding explains";
    } else if (is_complete && !turn->status) {
        turn->status = STATUS_OK;
        turn->note = "";
    }
}

/* A copy whose guard is false in the most costly call is skipped. In another call it is charged the
 * original's time, as the patched program would be. */
static void record_false_guard(const Line *line, Turn *turn) {
    if (line->call) {
        const Turn *reference = line->turns->pdata[0];
        turn->seconds[line->call] =
            reference->copy
                ? g_array_append_vals(g_array_new(false, false, sizeof(double)),
                                      &(double){get_original_seconds(line->replay, line->call)}, 1)
                : reference->seconds[line->call];
        update_status(line->replay, turn);
    } else if (turn->status != STATUS_WRONG) {
        turn->status = STATUS_SKIPPED;
        turn->note = "its guard is false in this run, so the original loop runs instead";
    }
}

/* Parses " EXCESS TEAMS THREADS GENERIC SECONDS..." in `rest`. Returns true if `turn` had the
 * expected results. */
static bool record_turn(const Line *line, Turn *turn, char *rest) {
    double excess = strtod(rest, &rest);
    if (excess > 1 && !has_original_reference(line)) {
        line->replay->needs_original = true; /* the turn stays due */
        return false;
    }
    if (excess > 1 && !turn->copy)
        line->replay->refusal =
            "it disagrees with itself: two runs from the same state gave different results, "
            "so it races, or reads what nothing has set";
    struct ob_launch_shape shape = {0};
    shape.teams = (int)strtol(rest, &rest, 10);
    shape.threads = (int)strtol(rest, &rest, 10);
    shape.generic = strtol(rest, &rest, 10);
    turn->shape = line->call ? turn->shape : shape;
    turn->excess = fmax(turn->excess, excess);
    GArray *seconds = turn->seconds[line->call] = g_array_new(false, false, sizeof(double));
    while (*rest == ' ')
        g_array_append_vals(seconds, &(double){strtod(rest, &rest)}, 1);
    update_status(line->replay, turn);
    return excess <= 1;
}

/* The progress of the probe in one run of the program. */
typedef struct {
    GPtrArray *lines;
    guint remaining_count;
    Line *line; /* in progress, or null */
    guint turn_index;
    bool is_checking_pointers;
    double start_time, turn_start_time;
} Progress;

static void record_duration(const Progress *progress, const Turn *turn) {
    Line *line = progress->line;
    double seconds = now() - progress->turn_start_time;
    double *best_s = &line->replay->best_turn_s[turn->category];
    if (!progress->turn_index)
        line->reference_s = fmax(line->reference_s, seconds);
    else if (turn->copy && !line->call && (!*best_s || seconds < *best_s))
        *best_s = seconds;
}

static void handle_turn_message(Progress *progress, const char *verb, char *rest) {
    Line *line = progress->line;
    guint index = strtoul(rest, &rest, 10);
    progress->turn_index = MIN(index, line->turns->len - 1);
    Turn *turn = line->turns->pdata[progress->turn_index];
    if (equal(verb, "trying")) {
        progress->turn_start_time = now();
        line->reached_s = line->reached_s ? line->reached_s : now() - progress->start_time;
    } else if (equal(verb, "guard-false")) {
        record_false_guard(line, turn);
    } else if (record_turn(line, turn, rest)) {
        record_duration(progress, turn);
    }
}

/* bench/runtime/probe/replay.h lists the messages. */
static void handle_message(Progress *progress, const char *message) {
    const char *verb = text("%.*s", (int)strcspn(message, " "), message);
    char *rest;
    guint index = strtoul(message + strlen(verb), &rest, 10);
    Line *line = index < progress->lines->len ? progress->lines->pdata[index] : NULL;
    if (!line || line->done)
        return;
    if (equal(verb, "checking-pointers")) {
        progress->is_checking_pointers = true;
    } else if (equal(verb, "trying") || equal(verb, "tried") || equal(verb, "guard-false")) {
        progress->line = line;
        progress->is_checking_pointers = false;
        handle_turn_message(progress, verb, rest);
    } else if (equal(verb, "refused") || equal(verb, "replayed")) {
        if (equal(verb, "refused") && has_original_reference(line))
            line->replay->refusal = rest + 1;
        else if (equal(verb, "refused"))
            line->replay->needs_original = true;
        else if (!line->call && equal(rest, " 0") && !line->replay->refusal)
            line->idle = true;
        line->done = true;
        progress->line = NULL;
        progress->remaining_count--;
    }
}

/* Returns the timeout for the probe's next message. In the most costly call, a candidate has lost
 * once it takes twice as long as the original, or four times as long as a rival. It is stopped when
 * it has also taken longer than a restart of the program does. */
static double get_timeout_seconds(const Program *program, const Progress *progress) {
    const Line *line = progress->line;
    double limit_s = testbed_timeout(program->project->testbed);
    if (!line || !progress->turn_index)
        return 2 * limit_s;
    const Turn *turn = line->turns->pdata[progress->turn_index];
    double original_s = fmax(get_original_seconds(line->replay, line->call), line->reference_s);
    if (line->call || turn->is_verified || !turn->copy)
        return fmin(limit_s, 5 + 8 * original_s);
    double rival_s = line->replay->best_turn_s[turn->category];
    double lost_s = fmin(2 * original_s, rival_s ? 4 * rival_s : INFINITY);
    return fmin(limit_s, 1 + line->reached_s + lost_s);
}

/* Attributes the end of the program, with `wait_status` or at a timeout, to a turn or to regions.
 */
static void record_interruption(const Program *program, const Progress *progress, bool timed_out,
                                int wait_status) {
    const Project *project = program->project;
    Line *current = progress->line;
    if (!current) {
        EACH (Line, line, progress->lines)
            if (!line->done)
                line->replay->refusal =
                    text("another run of the program did not reach it%s",
                         wait_status && !timed_out
                             ? text(", and ended with %s", project_fate(project, wait_status))
                             : "");
        return;
    }
    Turn *turn = current->turns->pdata[progress->turn_index];
    if (turn->copy && !progress->turn_index) {
        current->replay->needs_original = true;
    } else if (turn->copy) {
        turn->status = timed_out ? STATUS_TIMEOUT : STATUS_CRASHED;
        turn->note = timed_out ? text("it was stopped after %s",
                                      format_time(get_timeout_seconds(program, progress)))
                               : project_fate(project, wait_status);
    } else if (progress->is_checking_pointers && !timed_out) {
        current->replay->refusal = "it follows a pointer in device memory to memory that OpenMP "
                                   "did not allocate on its device, which a replay cannot restore";
    } else {
        current->replay->refusal =
            text("it cannot be replayed: %s",
                 timed_out ? "that takes too long" : project_fate(project, wait_status));
    }
}

static void run_plan(const Program *program, const char *copy, GPtrArray *lines) {
    write_plan(program, lines);
    Progress progress = {lines, lines->len, .start_time = now()};
    Process process = process_start(
        project_command(program->project, copy, TUNED_COMMAND_INDEX, true), NULL, OB_CHANNEL_FD);
    double deadline = now() + get_timeout_seconds(program, &progress);
    for (const char *message;
         progress.remaining_count && (message = process_line(&process, deadline));) {
        handle_message(&progress, message);
        deadline = now() + get_timeout_seconds(program, &progress);
    }
    bool timed_out = now() >= deadline;
    int wait_status;
    process_stop(&process, &wait_status);
    record_interruption(program, &progress, timed_out, wait_status);
}

/* A first call may find nothing but zeros. It is still the one to prefer, because a later one may
 * only write again what is there. */
static void retry_later(Replay *replay) {
    if (replay->construct->starts_idle || replay->call[0]->calls == 1)
        replay->refusal =
            "it changes nothing in the calls that were replayed, so no candidate can be checked";
    replay->construct->starts_idle = true;
    EACH (Turn, turn, replay->turns)
        *turn = (Turn){turn->copy, .category = turn->category};
}

void replay_run(const Program *program, const char *copy, const GPtrArray *replays) {
    for (GPtrArray *lines; (lines = list_due_lines(replays))->len;) {
        run_plan(program, copy, lines);
        EACH (const Line, line, lines)
            if (line->idle)
                retry_later(line->replay);
    }
}
