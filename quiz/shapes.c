/* Finds the transform's length from its first launch shape. With STAGE, it then runs every way to
 * fill that stage's blanks, counts the visits to each element, and times the ways that are right.
 */
#include "../variants/transform/shape.h"
#include "../variants/transform/transform.h"
#include "lab.h"

enum { MOST_THREADS = 1024, MOST_ELEMENTS = 1 << 16 };

struct shape {
    struct dim3 grid, block;
};

/* The length that a launch covers exactly once; 0 if it skips or repeats an element. */
static size_t covers(struct shape shape) {
    static int visits[MOST_ELEMENTS];
    memset(visits, 0, sizeof visits);
    OMP(target data map(tofrom : visits))
    LAUNCH(shape.grid, shape.block, i, __atomic_fetch_add(&visits[i], 1, __ATOMIC_RELAXED));
    size_t length = 0, total = 0;
    while (length < MOST_ELEMENTS && visits[length] == 1)
        length++;
    for (size_t i = 0; i < MOST_ELEMENTS; i++)
        total += visits[i];
    return total == length ? length : 0;
}

#ifdef STAGE
static struct shape filled(unsigned in_grid, unsigned in_block) {
    if (STAGE == 2)
        return (struct shape){{2, in_grid, 1}, {8, 8, in_block}};
    return (struct shape){{in_grid, 1, 1}, {128, in_block, 1}};
}

static float values[MOST_ELEMENTS], results[MOST_ELEMENTS];

static void run_stage(void *context) {
    struct shape shape = *(struct shape *)context;
    LAUNCH(shape.grid, shape.block, i,
           results[i] = STAGE == 2 ? STAGE_2(values[i]) : STAGE_3(values[i]));
}

static void try_fillings(size_t length) {
    char valid[512] = "";
    for (unsigned block = 1; volume(filled(1, block).block) <= MOST_THREADS; block++) {
        struct shape one = filled(1, block);
        unsigned grid = length / (volume(one.grid) * volume(one.block));
        struct shape way = filled(grid, block);
        if (covers(way) != length)
            continue;
        snprintf(valid + strlen(valid), sizeof valid - strlen(valid), "%s%u and %u",
                 *valid ? ", " : "", grid, block);
        char name[32];
        snprintf(name, sizeof name, "way_%u_and_%u", grid, block);
        ob_time(name, run_stage, &way);
    }
    ob_fact("valid", "%s", valid);
}
#endif

EXPERIMENT {
    size_t length = covers((struct shape){{4, 2, 2}, {32, 32, 1}});
    ob_fact("length", "%zu", length);
#ifdef STAGE
    for (size_t i = 0; i < length; i++)
        values[i] = 1.5f + (float)ob_random(0, i);
    OMP(target data map(to : values) map(alloc : results))
    try_fillings(length);
#endif
}
