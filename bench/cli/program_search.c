#include "cli/program_search.h"
#include "analysis/roofline.h"
#include "report/profiled.h"
#include "results/patch_file.h"

#include "run/patch.h"
#include "run/program_runner.h"
#include "run/region_work.h"
#include "source/codegen/statement_edits.h"
#include "source/transform/fuse_regions.h"

enum { MAX_TUNED_REGIONS = 64 };

const TunedRegion *find_tuned_region(const ProgramSearch *search, const Construct *construct) {
    EACH (const TunedRegion, region, search->regions)
        if (region->construct == construct)
            return region;
    return NULL;
}

Advice advise_on_region(const TunedRegion *region) {
    const double min_saved_share = 0.02; /* of the regions' time, for a long hunk */
    if (!region || region->construct->fixed)
        return (Advice){0};
    double region_share = profiled_running(region->construct->row) / region->total_s;
    return choose_rewrites(&region->search, region->base,
                           region->base->time_s * min_saved_share / region_share);
}

static Construct *find_construct(const Program *program, const Target *target) {
    EACH (Construct, construct, program->constructs)
        if (construct->target == target)
            return construct;
    return NULL;
}

/* Returns the time of one call of a member, with its own best rewrite. */
static double get_member_seconds(const ProgramSearch *search, const Target *member) {
    const TunedRegion *region = find_tuned_region(search, find_construct(search->program, member));
    const Row *chosen = advise_on_region(region).chosen.row;
    return (chosen ? chosen : region->base)->time_s;
}

double sum_member_times(const ProgramSearch *search, const Target *fused) {
    double total_s = 0;
    EACH (const Target, member, fused->members)
        total_s += get_member_seconds(search, member);
    return total_s;
}

Pick choose_fusion(const ProgramSearch *search, const TunedRegion *fusion) {
    Pick pick = advise_on_region(fusion).chosen;
    return pick.row && justifies_long_hunk(pick.row->time_s,
                                           sum_member_times(search, fusion->construct->target))
               ? pick
               : (Pick){0};
}

/* Returns the regions and the fusions whose rewrites make up a patch of `kind`. */
static GPtrArray *list_patched_regions(const ProgramSearch *search, PatchKind kind) {
    GPtrArray *regions = copy_array(search->regions);
    EACH (const TunedRegion, fusion, search->fusions) {
        if (kind != PATCH_TUNE || !choose_fusion(search, fusion).row)
            continue;
        add(regions, fusion);
        EACH (const Target, member, fusion->construct->target->members)
            g_ptr_array_remove(regions, (void *)find_tuned_region(
                                            search, find_construct(search->program, member)));
    }
    return regions;
}

double sum_limit_times(const ProgramSearch *search) {
    g_autoptr(GPtrArray) constructs = copy_array(search->program->constructs);
    EACH (const TunedRegion, fusion, search->fusions) {
        if (!choose_fusion(search, fusion).row)
            continue;
        add(constructs, fusion->construct);
        EACH (const Target, member, fusion->construct->target->members)
            g_ptr_array_remove(constructs, find_construct(search->program, member));
    }
    double total_s = 0;
    EACH (const Construct, construct, constructs)
        if (construct->site->total.launches)
            total_s += roofline_get_limit_seconds(construct->row) * construct->row->regions;
    return total_s;
}

/* Also runs after each round, so that an interrupt loses no settled choice. */
static void write_patches(void *context) {
    const ProgramSearch *search = context;
    for (PatchKind kind = 0; kind < PATCH_KIND_COUNT; kind++) {
        g_autoptr(GHashTable) edits = g_hash_table_new(NULL, NULL);
        /* An insertion must precede a region's edit at the same offset. */
        EACH (const SourceFile, file, search->program->files)
            if (kind == PATCH_TUNE && is_placement_accepted(search->placement) &&
                g_hash_table_contains(search->placement->edits, file->name))
                g_ptr_array_extend(get_file_edits(edits, file),
                                   g_hash_table_lookup(search->placement->edits, file->name), NULL,
                                   NULL);
        g_autoptr(GPtrArray) regions = list_patched_regions(search, kind);
        EACH (const TunedRegion, region, regions) {
            Advice advice = advise_on_region(region);
            Pick pick = kind == PATCH_TUNE ? advice.chosen : advice.directive;
            if (pick.candidate)
                g_ptr_array_extend(get_file_edits(edits, region->construct->target->file),
                                   pick.candidate->rewrite->edits, NULL, NULL);
        }
        patch_write(search->program, edits,
                    patch_file_get_path(search->run->store.folder, kind, PATCH_UNVERIFIED));
    }
}

/* Returns the regions that the setting REGION names. A name that matches none is fatal. */
static GPtrArray *list_named_regions(const Program *program, const char *setting) {
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    EACH (const Construct, construct, program->constructs)
        if (construct->site->total.launches)
            add(known, construct->site->name);
    GPtrArray *names = split(setting, ",");
    EACH (const char, name, names)
        if (!contains(known, name))
            die("REGION names %s, which is no target region that the program ran; those are %s",
                name, join(known, ","));
    return names;
}

static bool is_awaiting_selection(const ProgramSearch *search, const Construct *construct) {
    return construct->target && !construct->fixed && !find_tuned_region(search, construct);
}

/* Returns why a region is not worth a search when all regions take `total_s`; or null. */
static const char *explain_omission(const ProgramSearch *search, const Construct *construct,
                                    double total_s, guint pending_count) {
    const double min_share = 0.005;
    if (search->selected_names->len)
        return contains(search->selected_names, construct->site->name) ? NULL
                                                                       : "REGION does not name it";
    if (profiled_running(construct->row) < min_share * total_s)
        return "it takes under 0.5% of the regions' time";
    return search->regions->len + pending_count >= MAX_TUNED_REGIONS
               ? text("%d regions take more time", MAX_TUNED_REGIONS)
               : NULL;
}

static void add_region(ProgramSearch *search, Schedule *schedule, const Construct *construct,
                       double total_s, GPtrArray *tunings) {
    const Target *target = construct->target;
    const Testbed *testbed = search->run->testbed;
    Candidate *original =
        NEW(Candidate, "original", TIER_DIRECTIVE, ROLE_PLAIN, .region = construct->site->name);
    Row *base = schedule->runner->new_row(schedule->runner, original, 1);
    base->variant = "original-replayed", base->role = ROLE_REPEAT;
    run_adopt(search->run, base);
    schedule_add(schedule, original, base);
    Nest nest = {target->parallel_depth, target->inners->len || target->parallel_depth > 1};
    SearchScope scope = {nest, 1, "", original->region, !testbed->settings.unshaped, base};
    add(target->members ? search->fusions : search->regions,
        NEW(TunedRegion, construct, base, create_region_search(testbed, scope, tunings), total_s));
}

static int compare_by_descending_time(const void *first, const void *second) {
    return compare_doubles(&(double){profiled_running((*(Construct *const *)second)->row)},
                           &(double){profiled_running((*(Construct *const *)first)->row)});
}

/* A slow build or a long run up to the regions makes each step costly, so fewer are taken. Later
 * searches get what is left of the first one's time, but at least a quarter of it. */
static void search_constructs(ProgramSearch *search, Runner *runner, const GPtrArray *constructs,
                              double total_s) {
    enum { FINALISTS = 3, SEARCH_S = 24, ROUNDS_S = 6 };
    Schedule schedule = schedule_new(runner, g_random_int());
    g_autoptr(GPtrArray) tunings = g_ptr_array_new();
    search->run->progress = progress_start(0);
    EACH (const Construct, construct, constructs)
        add_region(search, &schedule, construct, total_s, tunings);
    bool exhaustive = search->run->testbed->settings.exhaustive;
    schedule.finalists = FINALISTS;
    schedule.search_ends =
        exhaustive ? INFINITY : fmax(search->start_time + SEARCH_S, now() + SEARCH_S / 4.0);
    schedule.rounds_end = schedule.search_ends + ROUNDS_S;
    run_follow(search->run, &schedule);
    tuning_run(&schedule, tunings, exhaustive, run_adopt);
    progress_end();
}

/* Searches the regions that have no search yet and are costly when all regions take `total_s`. */
static void search_costly_regions(ProgramSearch *search, Runner *runner, double total_s) {
    g_autoptr(GPtrArray) ranking = copy_array(search->program->constructs);
    g_autoptr(GPtrArray) selected = g_ptr_array_new();
    g_ptr_array_sort(ranking, compare_by_descending_time);
    EACH (const Construct, construct, ranking)
        if (is_awaiting_selection(search, construct) &&
            !explain_omission(search, construct, total_s, selected->len))
            add(selected, construct);
    search_constructs(search, runner, selected, total_s);
}

/* Returns a construct whose calls are those of all members together; or null if a member was not
 * searched, if the members' calls do not correspond, or if one member takes nearly all their time.
 */
static Construct *create_fused_construct(const ProgramSearch *search, const Target *fused) {
    const Construct *first = find_construct(search->program, fused->members->pdata[0]);
    double call_s = 0, longest_s = 0;
    EACH (const Target, member, fused->members) {
        const Construct *construct = find_construct(search->program, member);
        if (!construct || construct->fixed || !find_tuned_region(search, construct) ||
            construct->row->regions != first->row->regions)
            return NULL;
        call_s += construct->row->time_s;
        longest_s = fmax(longest_s, get_member_seconds(search, member));
    }
    if (!justifies_long_hunk(longest_s, sum_member_times(search, fused)))
        return NULL;
    Site *site = NEW(Site, valid_text(fused->name), first->site->total);
    Row *row = g_memdup2(first->row, sizeof *row);
    site->total.seconds *= call_s / row->time_s;
    for (int i = 0; i < site->total.groups; i++)
        site->total.group[i].seconds *= call_s / row->time_s;
    row->kernel = site->name, row->time_s = call_s;
    return NEW(Construct, site, fused, row);
}

static void search_fusions(ProgramSearch *search, Program *program, double total_s) {
    g_autoptr(GPtrArray) targets = find_fused_targets(program->targets);
    GPtrArray *constructs = g_ptr_array_new();
    EACH (const Target, target, targets)
        if (!splits_span(search->placement, target->file, target->span))
            add(constructs, create_fused_construct(search, target));
    while (g_ptr_array_remove(constructs, NULL))
        continue;
    rate_constructs(search->run->testbed, constructs);
    search_constructs(search, program_runner_new(program, constructs), constructs, total_s);
}

/* Scales each tuned region by its speedup. sum_tuned_times would keep the difference between a
 * region's profile and its replay, which can exceed the time of all the other regions. */
static double sum_scaled_times(const ProgramSearch *search) {
    double total_s = 0;
    EACH (const Construct, construct, search->program->constructs) {
        const TunedRegion *region = find_tuned_region(search, construct);
        const Row *chosen = advise_on_region(region).chosen.row;
        total_s +=
            profiled_running(construct->row) * (chosen ? chosen->time_s / region->base->time_s : 1);
    }
    return total_s;
}

const ProgramSearch *search_program(Run *run, Program *program, const ProgramPlacement *placement) {
    /* Each ranking costs builds and runs, which a small change of the shares does not justify. */
    const double min_reranking_speedup = 2;
    ProgramSearch *search =
        NEW(ProgramSearch, run, program, g_ptr_array_new(), g_ptr_array_new(),
            list_named_regions(program, run->testbed->settings.region), now(), placement);
    Runner *runner = program_runner_new(program, program->constructs);
    run->on_save = write_patches, run->on_save_context = search;
    double total_s = INFINITY;
    while (sum_scaled_times(search) * min_reranking_speedup < total_s) {
        total_s = sum_scaled_times(search);
        EACH (TunedRegion, region, search->regions)
            region->total_s = total_s;
        search_costly_regions(search, runner, total_s);
    }
    EACH (Construct, construct, program->constructs)
        if (is_awaiting_selection(search, construct))
            construct->fixed = explain_omission(search, construct, total_s, 0);
    if (!run->testbed->settings.unshaped)
        search_fusions(search, program, total_s);
    write_patches(search);
    return search;
}
