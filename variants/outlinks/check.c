/* The reference for outlinks. It compares every pair of rows, 64 columns at a time, so it shares
 * nothing with the variant that counts columns. */
#include "../binary.h"
#include "outlinks.h"

enum { ROWS = 16 }; /* that stay in the cache while the others pass */

#ifdef __x86_64__
__attribute__((target("popcnt")))
#endif
static int64_t
pairs_from(const uint64_t *bits, size_t words, size_t n, size_t top) {
    int64_t total = 0;
    for (size_t j = top + 1; j < n; j++)
        for (size_t i = top; i < top + ROWS && i < j; i++)
            for (size_t word = 0; word < words; word++)
                total += __builtin_popcountll(bits[i * words + word] & bits[j * words + word]);
    return total;
}

REFERENCE {
    size_t words = (n + 63) / 64;
    uint64_t *bits = calloc(n * words, sizeof *bits);
#pragma omp parallel for
    for (size_t row = 0; row < n; row++)
        for (size_t col = 0; col < n; col++)
            bits[row * words + col / 64] |= (uint64_t)matrix[row * n + col] << col % 64;
    int64_t total = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : total)
    for (size_t top = 0; top < n; top += ROWS)
        total += pairs_from(bits, words, n, top);
    *mutual = total;
    free(bits);
}
