#include "plan/search.h"

enum { STARTS = 2 };
static const double hopeless = 3; /* times the best of the first stage */

typedef struct {
    const Space *space;
    const GArray *probes;
    GArray *wanted; /* points that the walk has needed, and that have no probe */
} Walk;

static bool same_point(Point a, Point b) {
    return !memcmp(&a, &b, sizeof a);
}

static double seconds_at(Walk *walk, Point point) {
    for (guint i = 0; i < walk->probes->len; i++)
        if (same_point(g_array_index(walk->probes, Probe, i).point, point))
            return g_array_index(walk->probes, Probe, i).seconds;
    for (guint i = 0; i < walk->wanted->len; i++)
        if (same_point(g_array_index(walk->wanted, Point, i), point))
            return INFINITY;
    g_array_append_val(walk->wanted, point);
    return INFINITY;
}

enum mapping { ANY, SAME, OTHER };

/* The fastest point around `centre`, among those with its mapping or another. */
static Probe best_around(Walk *walk, Point centre, unsigned axes, enum mapping mapping) {
    Probe best = {centre, INFINITY};
    g_autoptr(GArray) points = space_around(walk->space, centre, axes);
    for (guint i = 0; i < points->len; i++) {
        Point point = g_array_index(points, Point, i);
        if (mapping != ANY && space_same_mapping(walk->space, point, centre) != (mapping == SAME))
            continue;
        double seconds = seconds_at(walk, point);
        best = seconds < best.seconds ? (Probe){point, seconds} : best;
    }
    return best;
}

/* Walks the whole search from its start, and stops at the first step that lacks measurements. */
GArray *search_next(const Space *space, const GArray *probes) {
    Walk walk = {space, probes, g_array_new(false, false, sizeof(Point))};
    Probe starts[STARTS];
    starts[0] = best_around(&walk, (Point){{0}}, space->stage[0], ANY);
    if (walk.wanted->len || isinf(starts[0].seconds))
        return walk.wanted;
    /* Constructs that differ only in their keywords often compile to the same code. */
    starts[1] = best_around(&walk, starts[0].point, space->stage[0], OTHER);
    int count = 1 + (starts[1].seconds <= hopeless * starts[0].seconds);

    for (int stage = 1; stage < space->stages && !walk.wanted->len; stage++)
        for (int i = 0; i < count; i++)
            starts[i] = best_around(&walk, starts[i].point, space->stage[stage], ANY);
    Probe best = starts[count == STARTS && starts[1].seconds < starts[0].seconds];
    if (!walk.wanted->len)
        best = best_around(&walk, best.point, space->stage[0], SAME);
    if (!walk.wanted->len)
        best_around(&walk, best.point, space->stage[1], ANY);
    return walk.wanted;
}
