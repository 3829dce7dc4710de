/* Each array is named for what is wrong with its transfers. `needed` changes in one place on each
 * side in every step, so none of its transfers is wasted. */
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 19, STEPS = 12 };
static double resent[N], returned[N], untouched[N], needed[N];

int main(void) {
    for (int step = 0; step < STEPS; step++) {
        needed[12345] += 1;
        untouched[0] = step;
#pragma omp target teams distribute parallel for map(to : resent) \
    map(tofrom : returned, untouched, needed)
        for (int i = 0; i < N; i++) {
            returned[i] += 1 + resent[i] + untouched[i];
            needed[i] += i == 54321;
        }
    }
    printf("%g %g\n", returned[1], needed[54321]);
}
