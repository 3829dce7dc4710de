#include "analysis/program_totals.h"
#include "results/totals.h"

const char *const total_names[] = {"program time", "kernel time", "transfer time", "bytes moved"};

static double get_total(const RoundTotals *round, TotalKind kind) {
    const double values[] = {round->program_s, round->kernel_s, round->transfer_s,
                             round->bytes_to_device + round->bytes_from_device};
    return values[kind];
}

/* Returns a row whose `time_s` and interval are those of the total, whatever its unit. */
static Row *estimate_total(const GPtrArray *rounds, TotalKind kind) {
    /* The estimate uses logarithms, so a round with a total of 0 counts as the smallest unit. */
    const double resolution = kind == TOTAL_BYTES ? 1 : 1e-9;
    Row *row = row_new();
    bool is_zero = true;
    EACH (const RoundTotals, round, rounds) {
        double value = get_total(round, kind);
        if (!isnan(value))
            estimate_add_sample(row, fmax(value, resolution));
        is_zero &= !(value > 0);
    }
    if (is_zero && row->by_round)
        row->time_s = 0;
    return row;
}

TotalChange estimate_total_change(TotalKind kind, const GPtrArray *old_rounds,
                                  const GPtrArray *new_rounds, double drift) {
    const Row *old = estimate_total(old_rounds, kind), *new = estimate_total(new_rounds, kind);
    TotalChange change = {old->time_s, new->time_s,
                          estimate_ratio(new, old, kind == TOTAL_BYTES ? 0 : drift)};
    if (old->time_s == 0 && new->time_s == 0)
        change.ratio = (Interval){1, 1, 1};
    return change;
}

bool has_stopped_round(const GPtrArray *rounds) {
    EACH (const RoundTotals, round, rounds)
        if (round->finished == 0)
            return true;
    return false;
}

const Row *sum_region_rows(const GPtrArray *rows) {
    if (rows->len == 1)
        return rows->pdata[0];
    Row *sum = g_memdup2(rows->pdata[0], sizeof *sum);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    double kernel_s = 0, transfer_s = 0;
    sum->bytes_to_device = sum->bytes_from_device = 0;
    EACH (const Row, row, rows) {
        if (!row_ok(row))
            return row;
        add(names,
            row_index && strrchr(row->kernel, ':') ? strrchr(row->kernel, ':') + 1 : row->kernel);
        sum->regions = fmax(sum->regions, row->regions);
        sum->bytes_to_device += row->bytes_to_device;
        sum->bytes_from_device += row->bytes_from_device;
        kernel_s += row->time_s * row->regions;
        transfer_s += row_get_transfer_time(row);
    }
    sum->kernel = join(names, "+");
    sum->source_id = "";
    sum->by_round = NULL;
    sum->time_s = kernel_s / sum->regions;
    sum->time_lo_s = sum->time_hi_s = NAN;
    for (guint round = 0; row_sum_round_time(rows, round) > 0; round++)
        estimate_add_sample(sum, row_sum_round_time(rows, round) / sum->regions);
    sum->mapped_s = sum->time_s + transfer_s / sum->regions;
    return sum;
}
