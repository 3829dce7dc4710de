/* One row for each thread; with an inner directive, one row for each team. */
#include "outlinks.h"

#define ARRAYS LINKS
#define FLOPS PAIRWISE_FLOPS

STEP {
    int64_t total = 0;
    OFFLOAD(1, TOTAL_CLAUSE)
    for (size_t i = 0; i < n; i++) {
        int64_t sum = 0;
        INNER(reduction(+ : sum))
        for (size_t j = i + 1; j < n; j++) {
            OBSERVE();
            sum += shared_with(matrix, n, i, j);
        }
        ADD_TO_TOTAL(sum);
    }
    *mutual = total;
}
