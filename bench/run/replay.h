/* Has the probe run copies of regions inside the program, each from the same state. */
#ifndef REPLAY_H
#define REPLAY_H

#include "run/program.h"

enum { MOST_CALLS = 4 };

/* An original that takes this long is not run where a candidate can be the reference. */
static const double slow_original_s = 0.1;

/* The answer names the best copy of each category, so only copies of one category are rivals. */
typedef enum {
    CATEGORY_DIRECTIVE,
    CATEGORY_SHORT,
    CATEGORY_LAUNCH,
    CATEGORY_QUESTION, /* it needs an assumption that the user has not granted */
    CATEGORY_COUNT
} TurnCategory;

/* One copy's turn at each of the calls that are replayed. */
typedef struct {
    int copy;
    bool is_verified; /* an earlier replay found its results correct */
    TurnCategory category;
    Status status; /* none until it fails, or has had all of its turns */
    const char *note;
    GArray *seconds[MOST_CALLS];
    double excess; /* its largest difference from the original, over what rounding can explain */
    struct ob_launch_shape shape;
} Turn;

typedef struct {
    Construct *construct;
    int number; /* of the region, as copies_add was told */
    int calls;
    const struct ob_group *call[MOST_CALLS]; /* each stands for a group, the most costly first */
    GPtrArray *turns;
    /* The shortest turn so far of a correct copy in call[0], with its check; or 0. */
    double best_turn_s[CATEGORY_COUNT];
    int exact_copy;      /* that an earlier replay found to reproduce the original's bytes; or 0 */
    double exact_s;      /* its time */
    bool needs_original; /* a candidate that replaced the original as the reference disagreed */
    const char *refusal; /* why the region cannot be replayed; or null */
} Replay;

/* Chooses the calls, which stand for those of other sizes too. The caller sets `turns`, and may
 * replace them between runs. */
Replay *replay_new(Construct *construct, int number);

/* Runs the build `copy` until every turn has a status or its region a refusal. The program is
 * restarted after each copy that crashes or is stopped, and if a first call changes nothing. */
void replay_run(const Program *program, const char *copy, const GPtrArray *replays);

/* Samples of the mean time of a call, for a turn that is ok. */
GArray *replay_seconds(const Replay *replay, const Turn *turn);

#endif
