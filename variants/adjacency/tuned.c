/* Reads the matrix once. Counting also packs each row into bits, a 32nd of its size, and the pairs
 * are written from those. Neighbouring lanes always touch neighbouring addresses. */
#include "device_scan.h"

enum { LANES = 128, WORD = 32, CHUNK = LANES * WORD /* columns */, GROUP = 16 /* lanes */ };

#define ARRAYS LISTS SCRATCH(uint32_t, bits, n * CEIL_DIV(n, CHUNK) * LANES)

typedef int int2 __attribute__((vector_size(8), may_alias));

/* One lane's share of a chunk, as a byte for each element. */
INLINE void gather(uint32_t *bytes, const int *row, size_t first, size_t n, int lane) {
    if (n % 4 == 0) {
        int4 fours[WORD / 4];
        UNROLL(8)
        for (int i = 0; i < WORD / 4; i++)
            fours[i] = load_int4(row, first + (size_t)4 * (i * LANES + lane), n, true);
        UNROLL(8)
        for (int i = 0; i < WORD / 4; i++)
            bytes[i * LANES + lane] =
                fours[i][0] | fours[i][1] << 8 | fours[i][2] << 16 | fours[i][3] << 24;
    } else {
        UNROLL(32)
        for (int i = 0; i < WORD; i++) {
            size_t col = first + (size_t)i * LANES + lane;
            ((uint8_t *)bytes)[i * LANES + lane] = col < n ? row[col] : 0;
        }
    }
}

/* 32 bytes of 0 or 1 as bits. The product gathers four bytes' low bits into its top byte. */
INLINE uint32_t pack(const int4 bytes[2]) {
    uint32_t word = 0;
    UNROLL(8)
    for (int i = 0; i < WORD / 4; i++)
        word |= (uint32_t)bytes[i / 4][i % 4] * 0x01020408u >> 24 << 4 * i;
    return word;
}

INLINE int sum_of(const int *values, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

STEP {
    size_t chunks = CEIL_DIV(n, CHUNK);
    int teams = teams_for(n);

    OMP(target teams num_teams(teams) thread_limit(THREADS_FOR(LANES)))
    {
        int4 bytes[CHUNK / sizeof(int4)];
        int ones[LANES];
        OMP(parallel)
        EACH_TEAM_ITEM (row, n) {
            for (size_t chunk = 0; chunk < chunks; chunk++) {
                EACH_LANE (lane, LANES) {
                    OBSERVE();
                    gather((uint32_t *)bytes, matrix + row * n, chunk * CHUNK, n, lane);
                }
                OMP(barrier)
                EACH_LANE (lane, LANES) {
                    uint32_t word = pack(&bytes[(size_t)2 * lane]);
                    bits[(row * chunks + chunk) * LANES + lane] = word;
                    ones[lane] = (chunk ? ones[lane] : 0) + __builtin_popcount(word);
                }
                OMP(barrier)
            }
            EACH_LANE (lane, 1)
                offset[row] = sum_of(ones, LANES);
        }
    }

    scan_on_device(offset, n);

    OMP(target teams num_teams(teams) thread_limit(THREADS_FOR(LANES)))
    {
        uint32_t words[LANES];
        int ones[LANES], group_ones[LANES / GROUP];
        uint16_t columns[CHUNK];
        OMP(parallel)
        EACH_TEAM_ITEM (row, n) {
            int2 *out = (int2 *)pairs + offset[row];
            for (size_t chunk = 0; chunk < chunks; chunk++) {
                EACH_LANE (lane, LANES) {
                    words[lane] = bits[(row * chunks + chunk) * LANES + lane];
                    ones[lane] = __builtin_popcount(words[lane]);
                }
                OMP(barrier)
                EACH_LANE (group, LANES / GROUP)
                    group_ones[group] = sum_of(ones + (size_t)group * GROUP, GROUP);
                OMP(barrier)
                int count = sum_of(group_ones, LANES / GROUP);
                EACH_LANE (lane, LANES) {
                    int next = sum_of(group_ones, lane / GROUP) +
                               sum_of(ones + (size_t)(lane / GROUP) * GROUP, lane % GROUP);
                    uint32_t word = words[lane];
                    UNROLL(32)
                    for (int bit = 0; bit < WORD; bit++)
                        if (word >> bit & 1)
                            columns[next++] = lane * WORD + bit;
                }
                OMP(barrier)
                EACH_LANE (i, count)
                    out[i] = (int2){(int)row, (int)(chunk * CHUNK) + columns[i]};
                out += count;
            }
        }
    }
}
