/* A target's nest as the steps of a schedule have transformed it so far. */
#ifndef LOOP_NEST_H
#define LOOP_NEST_H

#include "source/ir/target.h"

enum { WARP_SIZE = 32, MAX_TILE_AXES = 4 };

/* One of the two mapped loops along which threads are laid out. */
typedef struct {
    const Loop *loop;    /* null for the rows of a nest of one loop */
    int iteration_count; /* that each thread owns */
    int thread_count;    /* of a team, side by side along the loop */
} ThreadAxis;

/* A dimension of a tile: a mapped loop, an inner loop, or one of each with equal strides. */
typedef struct {
    const Loop *mapped, *inner;
    int trip_count; /* of `inner`, or of a slice of it */
    int extent;
    bool is_opposed;  /* the strides differ in sign, as in x[i - k] */
    bool is_adjacent; /* consecutive indices are adjacent in the array */
} TileAxis;

/* The part of an array that a team copies to its shared memory. */
typedef struct {
    const char *name;
    const Node *load;
    const Loop *innermost; /* the innermost loop of the body around the load; or null */
    const Loop *sliced;    /* the long loop for each slice of which it is fetched; or null */
    GPtrArray *formulas;   /* the declarations that the load needs, in order */
    TileAxis axes[MAX_TILE_AXES];
    int axis_count, element_count;
    int fetch_axis;    /* that neighbouring threads follow while they fetch */
    int padded_extent; /* of the last axis */
} Tile;

/* An array in a team's shared memory, with `length` elements for each of the team's iterations; or
 * on a CPU, one on a thread's stack that holds a slice of its columns. */
typedef struct {
    const Symbol *variable; /* has the name, and the type of an element */
    int length;
    bool is_transposed; /* on a CPU, its columns are far apart in the array */
} Buffer;

/* A kernel whose threads compute their iterations from their numbers. */
typedef struct {
    GPtrArray *loops; /* of Loop: the mapped loops, outermost first; null if there is no launch */
    const Node *edge_body; /* the body before jamming; with tiles, the body before tiling */
    ThreadAxis rows, columns;
    int team_size;     /* 0 on a CPU, where columns are SIMD lanes; -1 until a later step chooses */
    int unroll_factor; /* of an innermost long loop; 0 for none */

    /* Set by unroll_and_jam. */
    bool is_jammed, has_long_loop;
    bool is_repeatable; /* an iteration can run twice, if its visible element loops run once */

    /* Set by tile_shared. */
    GPtrArray *tiles;
    int slice_depth; /* iterations of a long loop for which tiles are fetched at once */
    int run_length;  /* adjacent columns that a thread owns */

    /* Set by parallelize_reduction. */
    int part_count;      /* threads that share an inner loop */
    bool is_along_inner; /* neighbouring threads take neighbouring iterations of that loop */
    GPtrArray *buffers;  /* of Buffer; cache_rows adds to them */
    int slice_length;    /* iterations of a sliced loop whose terms wait in buffers */

    /* Set by split_reduction. */
    const Node *split_loop; /* the shared loop that several teams take */
    int total_count;        /* the length of each array of the teams' totals */
} Launch;

typedef struct {
    const Target *target;
    const Node *statement; /* derives from the target's statement */
    Preconditions preconditions;
    Launch launch;
    GPtrArray *names;    /* of the variables that the steps have introduced */
    GPtrArray *changes;  /* a clause of a sentence for each change */
    int reordered_types; /* of ReorderedType: the target's, and those of sums that steps reorder */
    bool is_reordered;   /* its loops have been interchanged */

    /* Of Target: what distribution has split off, in the order of execution. Each may be null. */
    GPtrArray *earlier_parts, *later_parts;
    GPtrArray *kernels; /* of LoopNest: the launches of those parts and of this nest; or null */
} LoopNest;

LoopNest create_loop_nest(const Target *target);

/* Continues with a derived target. No step may have changed the nest's statement. */
void set_nest_target(LoopNest *nest, const Target *target);

/* Returns the NODE_FOR at `level` of the perfect nest. */
const Node *get_nest_loop(const LoopNest *nest, int level);

/* These get and replace the body of the innermost mapped loop. */
const Node *get_launch_body(const LoopNest *nest);
void set_launch_body(LoopNest *nest, const Node *body);

/* Returns the number of iterations that each thread owns. */
int get_block_size(const Launch *launch);

/* Returns whether each row of a thread's block meets a triangle's edge at a column that follows
 * from the inner loop's bound. */
bool can_clip_columns(const LoopNest *nest);

/* Returns the directive of the outermost loop. */
const Directive *get_outer_directive(const LoopNest *nest);

void note_change(LoopNest *nest, const char *description);

/* Returns `base`, or `base` and a number, so that the region does not use the name. */
const char *choose_name(const Target *target, const char *base);

/* The same, but the name also differs from those of earlier calls. */
const char *reserve_name(LoopNest *nest, const char *base);

/* Returns a new variable with the type of `source`, and a name such as a_new. */
const Symbol *create_temporary(LoopNest *nest, const Node *source, const char *suffix);

/* Adds a buffer with the type of `source` to the launch, and returns an element of it. */
Node *create_buffer(LoopNest *nest, const Node *source, const char *suffix);

/* Returns the name of the variable that an lvalue starts from; or "value". */
const char *get_base_name(const Node *lvalue);

#endif
