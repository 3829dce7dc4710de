/* offbench bench and tune, for a user's own program. */
#include "report/program.h"
#include "analysis/causes.h"
#include "base/files.h"
#include "cli/commands.h"
#include "cli/program_search.h"
#include "report/data_placement.h"
#include "report/verification.h"
#include "results/transfers.h"
#include "run/candidate_rewrite.h"
#include "run/project_executor.h"
#include "run/region_work.h"

typedef struct {
    Run run;
    Program *program;
} Job;

static Job open_job(const Settings *settings) {
    Job job = {run_open_device(settings)};
    Project *project = project_open(job.run.testbed);
    testbed_reserve(job.run.testbed);
    fprintf(stderr, "Building and running a copy of %s for %s.\n", project->name,
            job.run.testbed->setup.device);
    job.program = program_open(project);
    rate_constructs(job.run.testbed, job.program->constructs);
    job.run.testbed->setup.empty_region_s = job.program->profile.empty_s;
    run_open_store(&job.run);
    transfers_write(job.run.store.folder, job.program->profile.wastes);
    EACH (const Construct, construct, job.program->constructs)
        causes_explain(store_adopt(&job.run.store, construct->row), NULL, &job.run.testbed->setup);
    store_save(&job.run.store);
    return job;
}

int command_bench_program(const Settings *settings) {
    const double short_run_s = 1;
    Job job = open_job(settings);
    int round_count = !isnan(settings->rounds)                    ? (int)settings->rounds
                      : job.program->profile.wall_s < short_run_s ? MOST_ROUNDS
                                                                  : 1;
    job.run.store.totals = job.program->totals;
    for (int round = 1; round < round_count; round++)
        program_repeat(job.program);
    const ProgramPlacement *placement = plan_placement(job.program, 0);
    program_print_profile(job.program, placement);
    print_placement_advice(job.program, placement);
    return run_close(&job.run);
}

/* Verifies the patches, renames each after its state, and prints the result. Returns the exit
 * status. */
static int verify_and_report(Job *job, Rounding rounding, const ProgramSearch *search) {
    Store *store = &job->run.store;
    PatchVerification patches[PATCH_KIND_COUNT], *full = &patches[PATCH_TUNE];
    int patch_count = 0;
    for (; patch_count < PATCH_KIND_COUNT; patch_count++) {
        patches[patch_count] = (PatchVerification){
            patch_file_get_path(store->folder, patch_count, PATCH_UNVERIFIED), rounding};
        if (!exists(patches[patch_count].path))
            break;
    }
    if (!patch_count) {
        puts("\nThere is no patch: no change was both safe and faster.");
        return EXIT_SUCCESS;
    }
    Executor executor = project_executor_create(job->program);
    verification_run(&executor, patches, patch_count);
    for (int kind = 0; kind < patch_count; kind++)
        patches[kind].path = patch_file_set_state(store->folder, kind, patches[kind].state);
    if (full->after && full->state == PATCH_VERIFIED) {
        store->setup.program_s = full->before->time_s;
        store->setup.patched_s = full->after->time_s;
    }
    PatchProfiles profiles = {profile_sum_totals(&job->program->profile),
                              full->state == PATCH_WITHDRAWN ? (RoundTotals){0}
                                                             : measure_patched_totals(job->program),
                              sum_limit_times(search), is_placement_accepted(search->placement)};
    verification_print(job->program->project, full, profiles);
    if (patch_count > PATCH_DIRECTIVES)
        verification_print_alternative(&patches[PATCH_DIRECTIVES]);
    return full->state == PATCH_WITHDRAWN || full->original_failed ? EXIT_FINDING : EXIT_SUCCESS;
}

static Rounding get_rounding(const Rewrite *rewrite) {
    int types = rewrite->nest.reordered_types;
    return types & REORDERS_FLOAT ? ROUNDING_FLOAT : types ? ROUNDING_DOUBLE : ROUNDING_NONE;
}

/* Returns the measured placement that ASSUME=no-host-access allows, if it saves a tenth of the
 * transfer time that `placement` leaves; else null. */
static const ProgramPlacement *find_assuming_placement(const Program *program,
                                                       const ProgramPlacement *placement) {
    ProgramPlacement *assuming = plan_placement(program, ASSUME_NO_HOST_ACCESS);
    if (!collect_placement_preconditions(assuming).assumptions)
        return NULL;
    measure_placement(program, assuming);
    RoundTotals current = is_placement_accepted(placement) ? placement->totals
                                                           : profile_sum_totals(&program->profile);
    return is_placement_accepted(assuming) && assuming->totals.transfer_s < 0.9 * current.transfer_s
               ? assuming
               : NULL;
}

int command_tune_program(const Settings *settings) {
    /* Gives `__DATE__` and `__TIME__` one value in the original and the patched build. */
    g_setenv("SOURCE_DATE_EPOCH", text("%lld", (long long)time(NULL)), false);
    Job job = open_job(settings);
    int granted = get_granted_assumptions(settings);
    ProgramPlacement *placement = plan_placement(job.program, granted);
    program_print_profile(job.program, placement);
    fflush(stdout);
    measure_placement(job.program, placement);
    print_placement_result(
        job.program, placement,
        granted & ASSUME_NO_HOST_ACCESS ? NULL : find_assuming_placement(job.program, placement));
    fflush(stdout);
    const ProgramSearch *search = search_program(&job.run, job.program, placement);

    Rounding rounding = job.program->relaxed ? ROUNDING_FLOAT : ROUNDING_NONE;
    EACH (const Construct, construct, job.program->constructs) {
        const TunedRegion *region = find_tuned_region(search, construct);
        Advice advice = advise_on_region(region);
        if (construct->site->total.launches)
            program_print_advice(job.run.testbed, construct, region ? region->base : NULL, &advice);
        if (advice.chosen.row)
            rounding = MAX(rounding, get_rounding(advice.chosen.candidate->rewrite));
    }
    EACH (const TunedRegion, fusion, search->fusions) {
        Pick pick = choose_fusion(search, fusion);
        program_print_fusion(fusion->construct, &pick,
                             sum_member_times(search, fusion->construct->target));
    }
    fflush(stdout);
    int exit_status = verify_and_report(&job, rounding, search);
    run_finish(&job.run);
    return exit_status;
}
