/* Count, scan, write. A row has one thread; with an inner directive it has a team, whose threads
 * each take a piece of it. */
#include "adjacency.h"
#ifdef DEVICE_SCAN
#include "device_scan.h"
#endif

#ifdef INNER_DIRECTIVE
enum { PIECES = 128 };
#else
enum { PIECES = 1 };
#endif

#define ARRAYS LISTS

static inline int64_t count_ones(const int *row, size_t begin, size_t end) {
    int64_t ones = 0;
    for (size_t col = begin; col < end; col++)
        ones += row[col];
    return ones;
}

STEP {
    OFFLOAD(1)
    for (size_t row = 0; row < n; row++) {
        int64_t ones = 0;
        INNER(reduction(+ : ones))
        for (size_t col = 0; col < n; col++) {
            OBSERVE();
            ones += matrix[row * n + col];
        }
        offset[row] = ones;
    }

#ifdef DEVICE_SCAN
    scan_on_device(offset, n);
#else
    OMP(target update from(offset [0:n]))
    offset[n] = scan(offset, 0, n, 0);
    OMP(target update to(offset [0:n + 1]))
#endif

    OFFLOAD(1)
    for (size_t row = 0; row < n; row++) {
        int64_t start[PIECES] = {0};
        if (PIECES > 1) {
            INNER()
            for (size_t piece = 0; piece < PIECES; piece++)
                start[piece] =
                    count_ones(matrix + row * n, n * piece / PIECES, n * (piece + 1) / PIECES);
        }
        scan(start, 0, PIECES, offset[row]);
        INNER()
        for (size_t piece = 0; piece < PIECES; piece++) {
            int *pair = pairs + 2 * start[piece];
            for (size_t col = n * piece / PIECES; col < n * (piece + 1) / PIECES; col++)
                if (matrix[row * n + col]) {
                    *pair++ = (int)row;
                    *pair++ = (int)col;
                }
        }
    }
}
