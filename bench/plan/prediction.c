#include "plan/prediction.h"

#include <math.h>

static const double launch_bound_s = 5e-4; /* a time below this says little about larger sizes */
static const double far = 1e4;             /* a growth in work that magnifies any hiccup */

/* Time grows with the work, or more slowly while a larger size can still keep more of the device
 * busy, as far as the last two sizes show. */
double predict_seconds(Precedent before_last, Precedent last, double work, double capacity) {
    double growth = work / last.work, power = 2.0 / 3;
    if (!(last.seconds >= (growth > far ? 100 : 1) * launch_bound_s))
        return 0;
    if (before_last.work > 0 && last.work > 2 * before_last.work)
        power = log(last.seconds / before_last.seconds) / log(last.work / before_last.work);
    double room = capacity / last.threads;
    double when_full = room > 0 ? growth / fmax(room, 1) : 0;
    return last.seconds * fmax(pow(growth, fmin(fmax(power, 2.0 / 3), 1)), when_full);
}
