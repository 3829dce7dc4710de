#include "results/load.h"
#include "base/files.h"
#include "results/csv.h"
#include "results/totals.h"

static const char *const required = "kernel variant size status time_s";

const char *load_path(const char *run) {
    return g_file_test(run, G_FILE_TEST_IS_DIR) ? text("%s/results.csv", run) : run;
}

/* A CSV under another name is not the run's that the folder's other files describe. */
static const char *path_beside(const char *run, const char *name) {
    const char *file = load_path(run);
    return equal(name_of(file), "results.csv") ? text("%s/%s", folder_of(file), name) : "";
}

/* Format 1 took a row's samples in one process, and said in names and notes what format 2 has
 * columns for. Its rows have samples and no rounds. */
static void migrate_from_format_1(Row *row) {
    if (row->samples > 0 && isnan(row->rounds)) {
        row->rounds = 1;
        if (g_str_has_suffix(row->variant, "combined") && !*row->switches)
            row->role = ROLE_PLAIN;
        if (g_str_has_suffix(row->variant, "-again") || g_str_has_suffix(row->variant, "winner"))
            row->role = ROLE_REPEAT;
    }
    if (row->status == STATUS_SKIPPED && g_str_has_prefix(row->note, "too slow"))
        row->skip = SKIP_TOO_SLOW;
    if (row->status == STATUS_SKIPPED && g_str_has_prefix(row->note, "missing"))
        row->skip = SKIP_MISSING;
}

struct loading {
    GPtrArray *fields, *rows;
    GHashTable *keys;
    Row *empty;
};

static void add_row(Record *record, void *context) {
    struct loading *loading = context;
    Row *row = g_memdup2(loading->empty, sizeof *row);
    EACH (const Field, field, loading->fields)
        csv_set_field(record, record->cells[field_index], field, row);
    if (!*row->kernel || !*row->variant || !(row->size > 0) || !row->status)
        csv_die(record, "a row needs a kernel, a variant, a size and a status");
    if (row_ok(row) && !(row->time_s > 0))
        csv_die(record, "the status is ok, but time_s is empty or 0: were its decimals lost?");
    if (row->time_lo_s > row->time_s || row->time_hi_s < row->time_s)
        csv_die(record, "time_s lies outside time_lo_s and time_hi_s");
    if (!g_hash_table_add(loading->keys, row))
        csv_die(record, "a second row for %s %s %.0f", row->kernel, row->variant, row->size);
    migrate_from_format_1(row);
    add(loading->rows, row);
}

GPtrArray *load_rows(const char *run, const char *more) {
    g_autoptr(GPtrArray) names = split(required, " ");
    g_autoptr(GPtrArray) wanted = split(more ? more : "", " ");
    int required_count = (int)names->len;
    for (const Field *field = row_fields; field->name; field++)
        if (!contains(names, field->name) && (!more || contains(wanted, field->name)))
            add(names, field->name);

    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    EACH (const char, name, names)
        for (const Field *field = row_fields; field->name; field++)
            if (equal(field->name, name))
                add(fields, field);
    add(names, NULL);
    g_autoptr(GHashTable) keys = row_set_new();
    g_autofree Row *empty = row_new();
    struct loading loading = {fields, g_ptr_array_new(), keys, empty};
    csv_read(load_path(run), (const char **)names->pdata, required_count, add_row, &loading);
    return loading.rows;
}

enum { KEY_CELLS = 3 };

static Row *owner_of(Record *record, GHashTable *keys) {
    Row key = {.kernel = record->cells[0],
               .variant = record->cells[1],
               .size = csv_number(record, "size", record->cells[2], true)};
    Row *row = g_hash_table_lookup(keys, &key);
    return row && row_ok(row) ? row : NULL;
}

static void add_round(Record *record, void *keys) {
    Row *row = owner_of(record, keys);
    if (row && !row->by_round)
        row->by_round = g_ptr_array_new();
    /* A kill can leave the samples one round ahead of the rows. */
    if (!row || !(row->by_round->len < row->rounds))
        return;
    GArray *seconds = g_array_new(false, false, sizeof(double));
    g_autoptr(GPtrArray) samples = split(record->cells[KEY_CELLS], " ");
    EACH (const char, sample, samples)
        g_array_append_vals(seconds, &(double){csv_number(record, "seconds", sample, false)}, 1);
    if (!seconds->len)
        csv_die(record, "a round has no samples");
    add(row->by_round, seconds);
}

static void add_region(Record *record, void *keys) {
    Row *row = owner_of(record, keys);
    if (!row)
        return;
    Region *region = NEW(Region, 0);
    for (int i = 0; region_fields[i].name; i++)
        csv_set_field(record, record->cells[KEY_CELLS + i], &region_fields[i], region);
    row->by_region = row->by_region ? row->by_region : g_ptr_array_new();
    add(row->by_region, region);
}

void load_details(const char *run, const GPtrArray *rows) {
    g_autoptr(GHashTable) keys = row_set_of(rows);
    const char *samples = path_beside(run, "samples.csv");
    const char *regions = path_beside(run, "regions.csv");
    if (exists(samples))
        csv_read(samples, LIST("kernel", "variant", "size", "seconds"), 4, add_round, keys);
    g_autoptr(GPtrArray) names = split("kernel variant size", " ");
    for (const Field *field = region_fields; field->name; field++)
        add(names, field->name);
    add(names, NULL);
    if (exists(regions))
        csv_read(regions, (const char **)names->pdata, KEY_CELLS + 1, add_region, keys);
}

static void load_identities(const char *run, const GPtrArray *constructs) {
    enum { REQUIRED_COLUMNS = 2 };
    g_autoptr(GPtrArray) identities =
        csv_read_structs(path_beside(run, "constructs.csv"), construct_fields, REQUIRED_COLUMNS,
                         sizeof(ConstructIdentity));
    EACH (Row, row, constructs) {
        EACH (const ConstructIdentity, identity, identities)
            if (equal(identity->region, row->kernel))
                row->identity = identity;
        if (row->identity)
            continue;
        /* A region that failed has no `teams` either, but it has a `source_id`. */
        ConstructIdentity derived = create_construct_identity(
            row->kernel,
            row_only_moves_data(row) && !*row->source_id ? CONSTRUCT_DATA : CONSTRUCT_REGION);
        row->identity = g_memdup2(&derived, sizeof derived);
    }
}

/* Returns the TIMEOUT of a program's run; or infinity if the run has no recorded command. */
static double get_recorded_timeout(const Setup *setup) {
    g_auto(GStrv) arguments = NULL;
    if (!g_shell_parse_argv(setup->command, NULL, &arguments, NULL))
        return INFINITY;
    for (char **argument = arguments; *argument; argument++)
        if (g_str_has_prefix(*argument, "--timeout="))
            return strtod(*argument + strlen("--timeout="), NULL);
    return DEFAULT_PROGRAM_TIMEOUT_S;
}

/* A run without totals.csv has the kernel time of each round in its samples. Of the other totals
 * its rows have only one value, which becomes that of the first round. */
static void derive_totals(GPtrArray *rounds, const GPtrArray *constructs, const Setup *setup) {
    RoundTotals *first = NEW(RoundTotals, .program_s = NAN);
    g_autoptr(GPtrArray) regions = g_ptr_array_new();
    EACH (const Row, row, constructs) {
        first->program_s = fmax(first->program_s, row->process_s);
        first->transfer_s += row_get_transfer_time(row);
        first->bytes_to_device += row->bytes_to_device;
        first->bytes_from_device += row->bytes_from_device;
        if (row_ok(row) && row->identity->kind == CONSTRUCT_REGION) {
            add(regions, row);
            first->kernel_s += row->time_s * row->regions;
        }
    }
    first->finished = !(first->program_s >= get_recorded_timeout(setup));
    add(rounds, first);
    for (guint index = 0; row_sum_round_time(regions, index) > 0; index++) {
        if (index) {
            add(rounds, NEW(RoundTotals, 0));
            fields_clear(totals_fields, rounds->pdata[index]);
        }
        ((RoundTotals *)rounds->pdata[index])->kernel_s = row_sum_round_time(regions, index);
    }
}

GPtrArray *load_program_details(const char *run, const GPtrArray *rows, const Setup *setup) {
    g_autoptr(GPtrArray) constructs = g_ptr_array_new();
    EACH (Row, row, rows)
        if (row_is_construct(row))
            add(constructs, row);
    if (!constructs->len)
        return NULL;
    load_details(run, constructs);
    load_identities(run, constructs);
    GPtrArray *rounds =
        csv_read_structs(path_beside(run, "totals.csv"), totals_fields, 1, sizeof(RoundTotals));
    if (!rounds->len)
        derive_totals(rounds, constructs, setup);
    return rounds;
}

Setup load_setup(const char *run) {
    return setup_read(path_beside(run, "run.txt"));
}
