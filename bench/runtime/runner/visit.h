/* One variant's turn in a round: checked launches, reported as facts. */
#ifndef OB_VISIT_H
#define OB_VISIT_H

#include "session.h"

struct ob_visit {
    const char *timed;
    const char *observed; /* to launch once for its teams and threads; or null */
    double budget;        /* seconds to spend on samples, of which there is at least one */
    double limit;         /* a launch longer than this is not observed */
    bool starts_warm;     /* a long first launch is known to be like the later ones */
    bool profiled;        /* CUPTI is attached */
};

/* Returns if the variant is right; otherwise quits, because the process may be damaged. */
void ob_visit(struct ob_session *session, const struct ob_visit *visit);

/* Does the job once, as a user's own program would. */
void ob_run_once(const char *model, const char *timed, size_t n);

#endif
