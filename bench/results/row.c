#include "results/row.h"

const char *const status_names[] = {
    "", "ok", "skipped", "timeout", "wrong", "crashed", "compile-error", "host-fallback", NULL};
const char *const tier_names[] = {"",          "directive", "reshaped", "portable", "extension",
                                  "algorithm", "baseline",  "host",     NULL};
const char *const cause_names[] = {"",
                                   "none-found",
                                   "near-the-limit",
                                   "library",
                                   "less-work",
                                   "launch-cost",
                                   "transfers",
                                   "on-the-host",
                                   "serial-region",
                                   "one-thread-a-team",
                                   "clause-not-honoured",
                                   "too-few-threads",
                                   "too-many-threads",
                                   "uncoalesced-access",
                                   "strided-access",
                                   "no-reuse",
                                   "few-loads-in-flight",
                                   "low-occupancy",
                                   "spills",
                                   "contended-atomics",
                                   "costly-math",
                                   "ordered-sum",
                                   "index-division",
                                   NULL};
static const char *const skip_names[] = {"", "not-possible", "too-slow", "missing", NULL};
static const char *const role_names[] = {"", "plain", "repeat", "question", NULL};
static const char *const arithmetic_names[] = {"", "fp32", "fp64", "tensor", NULL};

/* clang-format off */
const Field row_fields[] = {
    FIELD(Row, kernel), FIELD(Row, variant), COUNT_FIELD(Row, size),
    CHOICE_FIELD(Row, status, status_names), FIELD(Row, note), FIELD(Row, directive),
    FIELD(Row, flags), FIELD(Row, compiler), FIELD(Row, device), COUNT_FIELD(Row, teams),
    COUNT_FIELD(Row, threads), COUNT_FIELD(Row, samples), FIELD(Row, time_s), FIELD(Row, time_lo_s),
    FIELD(Row, time_hi_s), FIELD(Row, first_s), FIELD(Row, mapped_s), FIELD(Row, process_s),
    FIELD(Row, device_s), COUNT_FIELD(Row, bytes_to_device), COUNT_FIELD(Row, bytes_from_device),
    FIELD(Row, gflops), FIELD(Row, gbps), FIELD(Row, pct_of_limit), FIELD(Row, vs_baseline),
    FIELD(Row, error), COUNT_FIELD(Row, regions), COUNT_FIELD(Row, registers),
    COUNT_FIELD(Row, shared_bytes), FIELD(Row, limit_gflops), FIELD(Row, limit_gbps),
    FIELD(Row, baseline_s), FIELD(Row, form), CHOICE_FIELD(Row, tier, tier_names),
    FIELD(Row, switches), FIELD(Row, maps), FIELD(Row, target), FIELD(Row, hardware),
    FIELD(Row, device_id), FIELD(Row, why), COUNT_FIELD(Row, rounds), FIELD(Row, queued),
    CHOICE_FIELD(Row, skip, skip_names), FIELD(Row, predicted_s),
    CHOICE_FIELD(Row, role, role_names), FIELD(Row, race_check),
    CHOICE_FIELD(Row, arithmetic, arithmetic_names), FIELD(Row, flops),
    FIELD(Row, bytes), COUNT_FIELD(Row, step_bytes), FIELD(Row, library),
    FIELD(Row, source_id), FIELD(Row, program), FIELD(Row, shape),
    CHOICE_FIELD(Row, cause, cause_names), FIELD(Row, cure), {0},
};

const Field region_fields[] = {
    FIELD(Region, region), COUNT_FIELD(Region, calls), FIELD(Region, time_s),
    COUNT_FIELD(Region, teams), COUNT_FIELD(Region, threads), COUNT_FIELD(Region, bytes_to_device),
    COUNT_FIELD(Region, bytes_from_device), FIELD(Region, directive), COUNT_FIELD(Region, registers),
    COUNT_FIELD(Region, shared_bytes), COUNT_FIELD(Region, local_bytes),
    CHOICE_FIELD(Region, cause, cause_names), FIELD(Region, why), FIELD(Region, cure),
    FIELD(Region, code), {0},
};
/* clang-format on */

Row *row_new(void) {
    Row *row = g_new0(Row, 1);
    fields_clear(row_fields, row);
    return row;
}

void row_fail(Row *row, Status status, const char *note) {
    row->status = status;
    row->skip = status == STATUS_SKIPPED ? SKIP_NOT_POSSIBLE : SKIP_NONE;
    row->note = note;
    row->cause = CAUSE_UNKNOWN;
    row->why = row->cure = "";
    row->rounds = row->samples = row->time_s = row->time_lo_s = row->time_hi_s = NAN;
    row->first_s = row->mapped_s = row->process_s = row->device_s = NAN;
    row->gflops = row->gbps = row->pct_of_limit = row->vs_baseline = NAN;
    g_clear_pointer(&row->by_round, g_ptr_array_unref);
    g_clear_pointer(&row->by_region, g_ptr_array_unref);
}

void row_skip(Row *row, Skip why, const char *note) {
    row_fail(row, STATUS_SKIPPED, note);
    row->skip = why;
}

double row_get_transfer_time(const Row *row) {
    return row_ok(row)
               ? (row->mapped_s - (row_only_moves_data(row) ? 0 : row->time_s)) * row->regions
               : 0;
}

double row_sum_round_time(const GPtrArray *rows, guint round) {
    double total_s = 0;
    EACH (const Row, row, rows) {
        if (!row->by_round || round >= row->by_round->len)
            return NAN;
        total_s +=
            g_array_index((const GArray *)row->by_round->pdata[round], double, 0) * row->regions;
    }
    return total_s;
}

/* A spreadsheet may have changed the case of a name. */
static guint key_hash(const void *key) {
    const Row *row = key;
    guint hash = (guint)(guint64)row->size;
    for (const char *letter = row->kernel; *letter; letter++)
        hash = hash * 33 + g_ascii_tolower(*letter);
    for (const char *letter = row->variant; *letter; letter++)
        hash = hash * 33 + g_ascii_tolower(*letter);
    return hash;
}

static gboolean key_equal(const void *first, const void *second) {
    const Row *a = first, *b = second;
    return a->size == b->size && !g_ascii_strcasecmp(a->variant, b->variant) &&
           !g_ascii_strcasecmp(a->kernel, b->kernel);
}

GHashTable *row_set_new(void) {
    return g_hash_table_new(key_hash, key_equal);
}

GHashTable *row_set_of(const GPtrArray *rows) {
    GHashTable *set = row_set_new();
    EACH (Row, row, rows)
        g_hash_table_add(set, row);
    return set;
}

const char *row_kernel_title(const Row *row) {
    return *row->form ? text("%s (%s)", row->kernel, row->form) : row->kernel;
}

const char *row_pragmas(const Row *row) {
    g_autoptr(GPtrArray) directives = split(row->directive, ";");
    return directives->len ? text("#pragma omp %s", join(directives, "\n#pragma omp ")) : "";
}
