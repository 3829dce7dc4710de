/* What tune chooses among: the lines of variants/search.txt, interchanges.txt or shapes.txt. */
#ifndef SEARCH_SPACE_H
#define SEARCH_SPACE_H

#include "plan/table.h"
#include "run/runner.h"

enum { MOST_AXES = 10, MOST_STAGES = 4, ALL_AXES = (1 << MOST_AXES) - 1 };

/* A choice on each axis. All zeros is the plain combined directive. */
typedef struct {
    int on[MOST_AXES];
} Point;

typedef struct {
    RewriteKind kind;
    const char *prefix;            /* of the candidates' names */
    const char *region;            /* that they rewrite; or null */
    int axes, stages;              /* how many; axis 0 is the construct */
    GPtrArray *choices[MOST_AXES]; /* of Line; null stands for leaving the axis alone */
    unsigned stage[MOST_STAGES];   /* a bit for each axis that the stage varies */
} Space;

Space space_new(const Toolchain *toolchain, RewriteKind kind, Nest nest, const char *prefix);

/* Adds an axis for each macro of the setting DEFINE, and a stage for them. */
void space_add_macros(Space *space, const GPtrArray *macros);

/* The valid points that differ from `point` on no axis outside `axes`, as an array of Point. */
GArray *space_around(const Space *space, Point point, unsigned axes);

Candidate *space_candidate(const Space *space, Point point);

/* Whether two points deal the iterations to teams and threads in the same way. */
bool space_same_mapping(const Space *space, Point a, Point b);

/* How much a reader must take in: the choices that are not the default. */
int space_complexity(Point point);

#endif
