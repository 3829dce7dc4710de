/* Two mistakes that no directive forgives: a race, and a result with no map. */
#include "lab.h"

enum { SIDE = 256, ATTEMPTS = 200 };

static int lost_updates(void) {
    float total[1] = {0};
    OFFLOAD(2, map(tofrom : total))
    for (int row = 0; row < SIDE; row++)
        for (int col = 0; col < SIDE; col++) {
            volatile float *counter = total;
            float old = *counter;
            *counter = old + (churn(old, 50) > 0 ? 1.0f : 0.0f);
        }
    return SIDE * SIDE - (int)total[0];
}

EXPERIMENT {
    int lost = 0;
    for (int attempt = 0; attempt < ATTEMPTS && !lost; attempt++)
        lost = lost_updates();
    ob_fact("lost", "%d", lost);

    int unmapped = 0;
    OFFLOAD(2)
    for (int row = 0; row < SIDE; row++)
        for (int col = 0; col < SIDE; col++)
            if (row + col == 0)
                unmapped = 1;
    ob_fact("arrived", "%d", unmapped);
}
