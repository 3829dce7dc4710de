#include "run/profile.h"
#include "analysis/estimate.h"
#include "base/files.h"
#include "results/transfers.h"
#include "runtime/common/channel.h"

static const double least_waste = 0.005; /* of the run */

const Site *profile_site(const Profile *profile, const char *name) {
    EACH (const Site, site, profile->sites)
        if (equal(site->name, name))
            return site;
    return NULL;
}

/* A file outside the project is named without its folder. */
static const char *name_of_site(const Project *project, const char *copy,
                                const struct ob_site *site) {
    if (!site->line)
        return "omp_target_memcpy";
    const char *name = project_get_source_name(project, copy, site->file);
    return valid_text(text("%s:%d", name ? name : name_of(site->file), site->line));
}

/* The groups are those of the first process that has the site, which is where it is replayed. */
static void add_site(Profile *profile, const char *name, const struct ob_site *site) {
    Site *known = (Site *)profile_site(profile, name);
    if (!known) {
        add(profile->sites, NEW(Site, name, *site));
        return;
    }
    known->total.calls += site->calls;
    known->total.host_calls += site->host_calls;
    known->total.seconds += site->seconds;
    known->total.host_s += site->host_s;
    known->total.moving_s += site->moving_s;
    known->total.to_device += site->to_device;
    known->total.from_device += site->from_device;
}

static void add_waste(Profile *profile, Waste waste) {
    EACH (Waste, known, profile->wastes)
        if (known->region == waste.region && known->variable == waste.variable &&
            known->kind == waste.kind) {
            known->count += waste.count;
            known->cost_s += waste.cost_s;
            known->confirmed += waste.confirmed;
            known->fetches += waste.fetches;
            known->total_count += waste.total_count;
            known->copied_back = fmax(known->copied_back, waste.copied_back);
            return;
        }
    add(profile->wastes, g_memdup2(&waste, sizeof waste));
}

static TransferOrigin get_transfer_origin(const struct ob_site *site, const struct ob_flow *flow) {
    if (!site->line)
        return ORIGIN_MEMCPY;
    if (!*flow->name)
        return ORIGIN_UNKNOWN;
    if (site->data_entry_points == OB_DATA_UPDATE)
        return ORIGIN_UPDATE;
    if (flow->has_always_modifier)
        return ORIGIN_ALWAYS;
    if (site->data_entry_points == OB_DATA_END)
        return ORIGIN_EXIT_DATA;
    return flow->has_to_type ? ORIGIN_MAP : ORIGIN_MAP_FROM;
}

static void add_flow(Profile *profile, const char *region, const struct ob_site *site,
                     const struct ob_flow *flow) {
    for (WasteKind kind = 0; kind < (WasteKind)OB_WASTES; kind++) {
        const struct ob_tally *tally = &flow->tally[kind];
        /* Matching samples count as long as no full comparison has found a difference. */
        bool is_repeated = tally->confirmed || (tally->alike && !tally->refuted);
        bool is_reset = flow->resets_array && (kind == WASTE_SENT_AGAIN || kind == WASTE_SENT_BACK);
        if (is_repeated && !is_reset)
            add_waste(
                profile,
                (Waste){.region = region,
                        .variable = *flow->name ? valid_text(flow->name) : "an unnamed array",
                        .kind = kind,
                        .count = (double)(tally->refuted ? tally->confirmed : tally->alike),
                        .bytes = tally->bytes,
                        .cost_s = tally->refuted ? tally->confirmed_s : tally->alike_s,
                        .confirmed = (double)tally->confirmed,
                        .origin = get_transfer_origin(site, flow),
                        .fetches = (double)flow->fetch_count,
                        .copied_back = flow->is_copied_back,
                        .total_count = is_unused_kind(kind) ? (double)tally->total_count : NAN});
    }
}

static void add_ledger(Profile *profile, const Project *project, const char *copy,
                       const struct ob_ledger *ledger) {
    profile->start_s += ledger->start_s;
    profile->empty_s = ledger->empty_s;
    for (const struct ob_site *site = ledger->site; site < ledger->site + ledger->sites; site++)
        if (site->calls)
            add_site(profile, name_of_site(project, copy, site), site);
    for (const struct ob_flow *flow = ledger->flow; flow < ledger->flow + ledger->flows; flow++)
        add_flow(profile, name_of_site(project, copy, &ledger->site[flow->site]),
                 &ledger->site[flow->site], flow);
}

static double cost_of(const Site *site) {
    return site->total.seconds + site->total.host_s + site->total.moving_s;
}

static int by_cost(const void *a, const void *b) {
    return compare_doubles(&(double){cost_of(*(Site *const *)b)},
                           &(double){cost_of(*(Site *const *)a)});
}

static int by_waste(const void *a, const void *b) {
    return compare_doubles(&(*(Waste *const *)b)->cost_s, &(*(Waste *const *)a)->cost_s);
}

static void read_ledgers(Profile *profile, const Project *project, const char *copy) {
    g_autoptr(GPtrArray) names =
        split(process_run(LIST("ls", "ledgers"), project->scratch).output, "\n");
    EACH (const char, name, names) {
        g_autoptr(GMappedFile) file =
            g_mapped_file_new(project_path(project, text("ledgers/%s", name)), false, NULL);
        if (file && g_mapped_file_get_length(file) == sizeof(struct ob_ledger))
            add_ledger(profile, project, copy, (const void *)g_mapped_file_get_contents(file));
    }
    g_ptr_array_sort(profile->sites, by_cost);
    g_ptr_array_sort(profile->wastes, by_waste);
    /* Unused data occupies device memory, however little time it costs. */
    for (guint i = profile->wastes->len; i-- > 0;) {
        const Waste *waste = profile->wastes->pdata[i];
        if (!is_unused_kind(waste->kind) && waste->cost_s < least_waste * profile->wall_s)
            g_ptr_array_remove_index(profile->wastes, i);
    }
}

/* Sets `failure` to how the program failed, or to null. */
static Profile run_with_probe(const Project *project, const char *copy, const char **failure) {
    write_file(project_path(project, "plan"), "");
    const char *const *command = project_command(project, copy, TUNED_COMMAND_INDEX, true),
                      *complaint = NULL;
    double began = now(), limit_s = testbed_timeout(project->testbed);
    Process process = process_start(command, NULL, OB_CHANNEL_FD);
    for (const char *line; (line = process_line(&process, began + limit_s));)
        complaint = complaint ? complaint : line_value(line, "note");
    Profile profile = {g_ptr_array_new(), g_ptr_array_new(), now() - began};
    profile.finished = profile.wall_s < limit_s;
    int status;
    process_stop(&process, &status);
    *failure = !profile.finished || !status ? NULL
               : complaint                  ? complaint
                                            : project_fate(project, status);
    read_ledgers(&profile, project, copy);
    return profile;
}

Profile profile_take(const Project *project, const char *copy) {
    const char *failure;
    Profile profile = run_with_probe(project, copy, &failure);
    if (failure)
        die("%s fails as it is, with %s\nIt was run in a copy of its folder, with an empty "
            "standard input, as: %s\n"
            "If that status is no failure, end RUN with || true",
            project->name, failure,
            (const char *)project->run_commands->pdata[TUNED_COMMAND_INDEX]);
    return profile;
}

double profile_sum_kernel_time(const Profile *profile) {
    double total_s = 0;
    EACH (const Site, site, profile->sites)
        total_s += site->total.seconds;
    return total_s;
}

RoundTotals profile_sum_totals(const Profile *profile) {
    RoundTotals totals = {profile->wall_s, profile_sum_kernel_time(profile),
                          .finished = profile->finished};
    EACH (const Site, site, profile->sites) {
        totals.transfer_s += site->total.moving_s;
        totals.bytes_to_device += site->total.to_device;
        totals.bytes_from_device += site->total.from_device;
    }
    return totals;
}

static int compare_device_times(const void *first, const void *second) {
    const RoundTotals *a = first, *b = second;
    return compare_doubles(&(double){a->kernel_s + a->transfer_s},
                           &(double){b->kernel_s + b->transfer_s});
}

RoundTotals profile_measure_totals(const Project *project, const char *copy) {
    enum { MAX_RUNS = 3, BUDGET_S = 2 };
    RoundTotals runs[MAX_RUNS];
    size_t run_count = 0;
    for (double start_time = now();
         !run_count || (run_count < MAX_RUNS && now() < start_time + BUDGET_S);) {
        const char *failure;
        Profile profile = run_with_probe(project, copy, &failure);
        if (failure || !profile.finished)
            return (RoundTotals){0};
        runs[run_count++] = profile_sum_totals(&profile);
    }
    qsort(runs, run_count, sizeof *runs, compare_device_times);
    return runs[run_count / 2];
}
