/* The textbook matrix product. */
#include "matmul/matmul.h"

#define ARRAYS MATRICES

STEP {
    /* Reshaped: a team keeps its part of a and b in team memory, neighbouring threads take
     * neighbouring values of col, and each thread takes 8 values of row by 8 of col, which share
     * one loop over k. The original loop, after `else`, takes what is smaller than a team's
     * share or too large for 32 bits. */
    if (0 < n && (128.0 + n) * (128.0 + n) < 2e9 && n >= 128 && n >= 128) {
        const unsigned row_count = n;
        const unsigned col_count = n;
        const unsigned col_tiles = (col_count + 127) / 128;
        const unsigned row_tiles = (row_count + 127) / 128;
        const unsigned team_count = col_tiles * row_tiles;
#pragma omp target teams num_teams(team_count) thread_limit(256)
        {
            real a_tile[16][132];
            real b_tile[16][128];
#pragma omp parallel
            for (unsigned team = omp_get_team_num(); team < team_count; team += omp_get_num_teams()) {
                /* One pass, unless the team has fewer threads than it asked for. */
                for (int pass = 0; pass < 256; pass += omp_get_num_threads()) {
                    const unsigned thread = pass + omp_get_thread_num();
                    /* A team that would cross the end of a loop is moved back, and stores nothing for the
                     * iterations that another has done. */
                    const int col_done = team % col_tiles + 1 < col_tiles ? 0 : col_tiles * 128 - col_count;
                    const size_t col_team = (size_t)(team % col_tiles * 128 - col_done);
                    const int col_first = thread % 16 * 4;
                    const int row_done = team / col_tiles + 1 < row_tiles ? 0 : row_tiles * 128 - row_count;
                    const size_t row_team = (size_t)(team / col_tiles * 128 - row_done);
                    const int row_first = thread / 16 % 16 * 8;
                    real sum[64] = {0};
                    OBSERVE();
#pragma omp unroll full
                    for (int u = 0; u < 64; u++) {
                        if (thread >= 256 || row_first + u / 8 < row_done || col_first + u % 8 / 4 * 64 + u % 4 < col_done) continue;
                        sum[u] = 0;
                    }
                    {
                        size_t k_slice = 0;
                        for (; k_slice < n && n - k_slice >= 16; k_slice += 16) {
#pragma omp for
                            for (unsigned lane = 0; lane < 256; lane++) {
#pragma omp unroll full
                                for (unsigned u = 0; u < 8; u++) {
                                    const size_t k = k_slice + lane % 16;
                                    const size_t row = row_team + lane / 16 + u * 16;
                                    a_tile[k - k_slice][row - row_team] = a[row * n + k];
                                }
#pragma omp unroll full
                                for (unsigned u = 0; u < 8; u++) {
                                    const size_t col = col_team + lane % 128;
                                    const size_t k = k_slice + lane / 128 + u * 2;
                                    b_tile[k - k_slice][col - col_team] = b[k * n + col];
                                }
                            }
#pragma omp unroll full
                            for (int k_trip = 0; k_trip < 16; k_trip++) {
                                const size_t k = k_slice + k_trip;
#pragma omp unroll full
                                for (int u = 0; u < 64; u++) {
                                    const size_t row = row_team + row_first + u / 8;
                                    const size_t col = col_team + col_first + u % 8 / 4 * 64 + u % 4;
                                    sum[u] += a_tile[k - k_slice][row - row_team] * b_tile[k - k_slice][col - col_team];
                                }
                            }
#pragma omp barrier
                        }
                        for (size_t k = k_slice; k < n; k++) {
#pragma omp unroll full
                            for (int u = 0; u < 64; u++) {
                                const size_t row = row_team + row_first + u / 8;
                                const size_t col = col_team + col_first + u % 8 / 4 * 64 + u % 4;
                                sum[u] += a[row * n + k] * b[k * n + col];
                            }
                        }
                    }
                    if (!(thread >= 256 || row_first < row_done || col_first < col_done)) {
#pragma omp unroll full
                        for (int u = 0; u < 64; u++) {
                            const size_t row = row_team + row_first + u / 8;
                            const size_t col = col_team + col_first + u % 8 / 4 * 64 + u % 4;
                            c[row * n + col] = sum[u];
                        }
                    } else {
#pragma omp unroll full
                        for (int u = 0; u < 64; u++) {
                            if (thread >= 256 || row_first + u / 8 < row_done || col_first + u % 8 / 4 * 64 + u % 4 < col_done) continue;
                            const size_t row = row_team + row_first + u / 8;
                            const size_t col = col_team + col_first + u % 8 / 4 * 64 + u % 4;
                            c[row * n + col] = sum[u];
                        }
                    }
                }
            }
        }
    } else
    OFFLOAD(2)
    for (size_t row = 0; row < n; row++) {
        INNER()
        for (size_t col = 0; col < n; col++) {
            OBSERVE();
            real sum = 0;
            for (size_t k = 0; k < n; k++)
                sum += a[row * n + k] * b[k * n + col];
            c[row * n + col] = sum;
        }
    }
}
