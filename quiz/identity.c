/* Whether a thread's row, col and k are its own, or the one variable that all threads share. A
 * shared index can still give right answers, so this compares addresses and not results.
 *
 * The three are mapped, which gives the shared ones a known address on the device. */
#include "lab.h"

EXPERIMENT {
    int row = 0, col = 0, k = 0, shared[3] = {0};
    uintptr_t original[3];
    OMP(target data map(to : row, col, k))
    {
        OMP(target map(from : original) defaultmap(tofrom : scalar))
        {
            original[0] = (uintptr_t)&row;
            original[1] = (uintptr_t)&col;
            original[2] = (uintptr_t)&k;
        }
        OFFLOAD(2, defaultmap(tofrom : scalar))
        for (row = 0; row < 64; row++)
            for (col = 0; col < 64; col++) {
                uintptr_t mine[] = {(uintptr_t)&row, (uintptr_t)&col, (uintptr_t)&k};
                for (int i = 0; i < 3; i++)
                    if (mine[i] == original[i])
                        shared[i] = 1;
            }
    }
    ob_fact("shared", "%d", shared[0] + shared[1] + shared[2]);
    ob_fact("which", "%s%s%s", shared[0] ? "row, " : "", shared[1] ? "col and " : "",
            shared[2] ? "k" : "none");
}
