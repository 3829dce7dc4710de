/* In each team, a slow first thread leaves a message in a variable of the team, and every thread
 * reads it: after a barrier, or with NO_BARRIER at once. */
#include "lab.h"

enum { TEAMS = 2, THREADS = 128 };

EXPERIMENT {
    int read[TEAMS][THREADS] = {0};
    OMP(target teams num_teams(TEAMS) thread_limit(THREADS) map(tofrom : read))
    {
        int team = omp_get_team_num();
        volatile int message = -1;
        OMP(parallel)
        {
            if (omp_get_thread_num() == 0)
                message = churn((float)team, DAWDLE) > 0 ? 1 + team : 0;
#ifndef NO_BARRIER
            OMP(barrier)
#endif
            read[team][omp_get_thread_num()] = message;
        }
    }
    int own = 0, foreign = 0, early = 0, teams = 0;
    for (int team = 0; team < TEAMS; team++) {
        teams += read[team][0] != 0;
        for (int thread = 0; thread < THREADS; thread++) {
            own += read[team][thread] == 1 + team;
            foreign += read[team][thread] > 0 && read[team][thread] != 1 + team;
            early += read[team][thread] == -1;
        }
    }
    ob_fact("teams", "%d", teams);
    ob_fact("own", "%d", own);
    ob_fact("foreign", "%d", foreign);
    ob_fact("early", "%d", early);
}
