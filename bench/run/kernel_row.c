#include "run/kernel_row.h"
#include "analysis/estimate.h"
#include "analysis/roofline.h"
#include "base/files.h"
#include "run/kernel_source.h"
#include "source/frontend/directive_summary.h"
#include "toolchain/inputs.h"

const Field mapping_fields[] = {
    FIELD(Mapping, mapping_s), FIELD(Mapping, to_device), FIELD(Mapping, from_device), {0}};

/* What a visit reports that is no column as it stands. */
typedef struct {
    double disturbed, error, queued, scratch_s, to_device, from_device;
} Extras;

/* clang-format off */
static const Field extra_fields[] = {
    FIELD(Extras, disturbed), FIELD(Extras, error), FIELD(Extras, queued), FIELD(Extras, scratch_s),
    FIELD(Extras, to_device), FIELD(Extras, from_device), {0},
};
static const Field survey_fields[] = {
    FIELD(Row, device), FIELD_AS("identity", Row, device_id), FIELD(Row, library),
    FIELD(Row, first_s), FIELD(Row, device_s), FIELD(Row, registers), FIELD(Row, shared_bytes),
    FIELD(Row, teams), FIELD(Row, threads), FIELD(Row, flops), FIELD(Row, bytes), {0},
};
/* clang-format on */

static Extras extras_of(const Reply *reply) {
    Extras extras;
    fields_clear(extra_fields, &extras);
    fields_read(extra_fields, &extras, reply->lines);
    return extras;
}

/* The switches that change the source, and not only its directive. */
static const char *source_switches(const Candidate *candidate) {
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    EACH (const char, entry, candidate->switches)
        if (unit_switch_is_source(entry))
            add(shown, entry);
    return join(shown, "; ");
}

/* The switch LIMIT=tensor/3 says how many of the tensor cores' operations make one of the job's. */
static void set_limits(Row *row, const Setup *setup, const Candidate *candidate) {
    const char *limit = unit_switch(candidate->switches, "LIMIT");
    roofline_set_limits(row, setup);
    if (limit && strchr(limit, '/')) {
        row->arithmetic = ARITHMETIC_TENSOR;
        row->limit_gflops = setup->limit_tensor_gflops / strtod(strchr(limit, '/') + 1, NULL);
    }
}

Row *kernel_row_new(const Testbed *testbed, const Kernel *kernel, const Candidate *candidate,
                    const Unit *unit, double size) {
    Row *row = row_new();
    row->kernel = kernel->name;
    row->form = kernel->form;
    row->maps = kernel->loops.maps;
    row->arithmetic = kernel->arithmetic;
    row->variant = candidate->name;
    row->tier = candidate->tier;
    row->role = candidate->role;
    row->switches = source_switches(candidate);
    row->shape = candidate->rewrite ? describe_changes(candidate->rewrite) : "";
    row->size = size;
    row->compiler = testbed->toolchain.compiler;
    row->target = testbed->toolchain.device;
    row->hardware = row->device = testbed->setup.device;
    row->directive = candidate->rewrite ? candidate->rewrite->directives : unit_directives(unit);
    row->flags = unit->flags ? unit->flags : "";
    row->source_id = inputs_source_id(&testbed->toolchain, unit);
    /* The limits are the device's, which a host row beside a GPU does not use. */
    if (candidate->tier != TIER_HOST || toolchain_has(&testbed->toolchain, "cpu"))
        set_limits(row, &testbed->setup, candidate);
    return row;
}

static GArray *samples_of(const Reply *reply) {
    GArray *seconds = g_array_new(false, false, sizeof(double));
    EACH (const char, line, reply->lines)
        if (line_value(line, "sample"))
            g_array_append_vals(seconds, &(double){strtod(line_value(line, "sample"), NULL)}, 1);
    return seconds;
}

Visit kernel_row_take_visit(Row *row, const Reply *reply) {
    Extras extras = extras_of(reply);
    row->error = fmax(row->error, extras.error);
    if (reply->status != STATUS_OK) {
        row_fail(row, reply->status, reply->note);
        return (Visit){0};
    }
    double earlier = row->rounds > 0 ? row->rounds : 0;
    row->queued = (earlier * fmax(row->queued, 0) + extras.queued) / (earlier + 1);
    row->status = STATUS_OK;
    return (Visit){samples_of(reply), extras.disturbed > 0};
}

/* ptxas names a region by its line, and leaves out the kinds of memory that it has none of. */
static double resource_of(const Unit *unit, int line, const char *what) {
    g_autoptr(GRegex) pattern = g_regex_new(
        text("properties for \\S*_l%d\\n(?:.*\\n)??.*?(\\d+) %s", line, what), 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(pattern, unit->remarks, 0, &match)
               ? strtod(keep(g_match_info_fetch(match, 1)), NULL)
               : NAN;
}

/* From "LINE CALLS SECONDS TEAMS THREADS TO_DEVICE FROM_DEVICE". */
static Region *parse_region(const char *words, const Unit *unit) {
    Region *region = NEW(Region, 0);
    fields_clear(region_fields, region);
    char *rest;
    int line = (int)strtol(words, &rest, 10);
    double *numbers[] = {&region->calls,   &region->time_s,          &region->teams,
                         &region->threads, &region->bytes_to_device, &region->bytes_from_device};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        *numbers[i] = strtod(rest, &rest);
    if (!(region->teams > 0 && region->threads > 0))
        region->teams = region->threads = NAN;

    /* A macro's arguments can put its directive a few lines from where the compiler names it. */
    const Pragma *nearest = NULL;
    EACH (const Pragma, pragma, unit->pragmas)
        if (summarize_directives(pragma->words)->leaves & LEAF_TARGET &&
            (!nearest || abs(pragma->line - line) < abs(nearest->line - line)))
            nearest = pragma;
    region->region = text("%s:%d", nearest ? nearest->file : name_of(unit->source.path), line);
    region->directive = nearest ? nearest->words : "";
    region->registers = resource_of(unit, line, "registers");
    region->shared_bytes = resource_of(unit, line, "bytes smem");
    region->local_bytes = resource_of(unit, line, "bytes stack frame");
    return region;
}

static void take_regions(Row *row, const Reply *reply, const Unit *unit, const GPtrArray *targets) {
    EACH (const char, line, reply->lines) {
        if (!line_value(line, "region"))
            continue;
        row->by_region = row->by_region ? row->by_region : g_ptr_array_new();
        Region *region = parse_region(line_value(line, "region"), unit);
        kernel_source_annotate(region, targets, unit, !equal(row->target, "cpu"));
        add(row->by_region, region);
        row->regions = fmax(row->regions, 0) + region->calls;
    }
    /* The row's own counts are those of the longest region that was observed. */
    double longest = 0;
    if (row->by_region)
        EACH (const Region, region, row->by_region)
            if (region->teams > 0 && region->time_s > longest) {
                longest = region->time_s;
                row->teams = region->teams;
                row->threads = region->threads;
            }
}

void kernel_row_take_survey(Row *row, const Reply *reply, const Unit *unit,
                            const GPtrArray *targets, Mapping mapping) {
    Extras extras = extras_of(reply);
    g_autoptr(GArray) seconds = samples_of(reply);
    fields_read(survey_fields, row, reply->lines);
    row->rounds = 0;
    row->samples = seconds->len;
    row->mapped_s = row->time_s = estimate_median(seconds);
    if (row->tier == TIER_HOST)
        return;
    row->mapped_s += mapping.mapping_s + extras.scratch_s;
    row->bytes_to_device = mapping.to_device + extras.to_device;
    row->bytes_from_device = mapping.from_device + extras.from_device;
    row->step_bytes = extras.to_device + extras.from_device;
    take_regions(row, reply, unit, targets);
}
