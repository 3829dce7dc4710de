/* The plan to keep an array on the device while a range of host statements runs.
 *
 * The plan is valid if every construct in that range copies back what it writes, so that the
 * program behaves as if host and device shared the array. The device's copy then always holds the
 * current values: the host fetches what it reads, and sends what it writes. */
#ifndef PLACEMENT_H
#define PLACEMENT_H

#include "source/ir/host_value.h"
#include "source/ir/preconditions.h"

/* A statement, and the node that it is a child of. */
typedef struct {
    const Node *function, *parent, *statement;
} HostStatement;

/* A host access to the array. */
typedef struct {
    HostStatement position;
    Section section; /* in the names of its function; without a pointer, each placed section */
    bool reads, writes;
} HostAccess;

typedef struct {
    const Node *function, *block;
    guint first, last; /* the block's statements during which the array stays on the device */
    /* The first statement that is certain to map the array. Only there is it known to exist. */
    HostStatement anchor;
    bool is_anchor_conditional; /* it may not be reached, even if its loops have an iteration */

    GArray *sections;      /* of Section: one, or several whose pointers the statements exchange */
    GArray *neighbours;    /* of Section: other mapped ones, which must not overlap those */
    GPtrArray *accesses;   /* of HostAccess */
    GPtrArray *exits;      /* of HostStatement: the jumps out of the range */
    GPtrArray *constructs; /* the directives that map the array */
    bool is_swapped, is_written;
    bool needs_input, needs_output; /* the array is copied at the start, and at the end */
    bool is_repeated;               /* the range maps the array more than once */
    bool is_narrower;               /* than the map types of its first construct */
    bool raises_peak_memory;        /* the range has other constructs */
    Preconditions preconditions;
} Placement;

/* `index` counts the placement's sections, and then its neighbours. */
static inline Section get_guarded_section(const Placement *placement, guint index) {
    guint count = placement->sections->len;
    return index < count ? g_array_index(placement->sections, Section, index)
                         : g_array_index(placement->neighbours, Section, index - count);
}

#endif
