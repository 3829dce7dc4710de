#include "analysis/roofline.h"

bool roofline_by_bytes(const Row *row) {
    if (!(row->limit_gflops > 0 && row->limit_gbps > 0))
        return !(row->gflops >= row->gbps);
    return !(row->gflops / row->limit_gflops > row->gbps / row->limit_gbps);
}

double roofline_share(const Row *row) {
    return 100 *
           (roofline_by_bytes(row) ? row->gbps / row->limit_gbps : row->gflops / row->limit_gflops);
}

/* A loop that only reads can pass a triad, but not by half. */
bool roofline_exceeded(const Row *row) {
    return roofline_share(row) > 150;
}

void roofline_rate(Row *row, const Setup *setup) {
    row->gflops = row->flops > 0 ? 1e-9 * row->flops / row->time_s : NAN;
    row->gbps = 1e-9 * row->bytes / row->time_s;
    bool cached = roofline_by_bytes(row) && row->bytes <= setup->device_cache;
    row->pct_of_limit = roofline_exceeded(row) && !cached ? NAN : roofline_share(row);
}

void roofline_set_limits(Row *row, const Setup *setup) {
    row->limit_gbps = setup->limit_gbps;
    row->limit_gflops =
        row->arithmetic == ARITHMETIC_FP64 ? setup->limit_fp64_gflops : setup->limit_fp32_gflops;
}

double roofline_get_limit_seconds(const Row *row) {
    return 1e-9 * fmax(row->flops / row->limit_gflops, row->bytes / row->limit_gbps);
}
