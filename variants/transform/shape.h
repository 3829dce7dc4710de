/* A CUDA launch shape in OpenMP: the grid is collapsed `distribute` loops, and the block collapsed
 * `parallel for` loops. */
#ifndef SHAPE_H
#define SHAPE_H

#include "../team.h"

struct dim3 {
    unsigned x, y, z;
};

INLINE size_t volume(struct dim3 d) {
    return (size_t)d.x * d.y * d.z;
}

/* Runs the last argument for each thread of the launch, with `i` its global number. */
#define LAUNCH(grid, block, i, ...) \
    do { \
        struct dim3 g = grid, t = block; \
        int teams = teams_for(volume(g)); \
        OB_UNUSED int threads = (int)volume(t); \
        OMP(target teams distribute collapse(3) num_teams(teams) \
                thread_limit(THREADS_FOR(threads)) firstprivate(g, t)) \
        for (unsigned gz = 0; gz < g.z; gz++) \
            for (unsigned gy = 0; gy < g.y; gy++) \
                for (unsigned gx = 0; gx < g.x; gx++) { \
                    size_t first = (((size_t)gz * g.y + gy) * g.x + gx) * volume(t); \
                    OMP(parallel for collapse(3)) \
                    for (unsigned z = 0; z < t.z; z++) \
                        for (unsigned y = 0; y < t.y; y++) \
                            for (unsigned x = 0; x < t.x; x++) { \
                                size_t i = first + (z * t.y + y) * t.x + x; \
                                __VA_ARGS__; \
                            } \
                } \
    } while (0)

#endif
