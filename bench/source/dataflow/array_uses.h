/* Finds how a range of host statements uses one mapped array: on the device, and on the host. */
#ifndef ARRAY_USES_H
#define ARRAY_USES_H

#include "source/dataflow/call_frames.h"
#include "source/ir/placement.h"

/* A construct's map of the array. */
typedef struct {
    Section section; /* in the root frame's names */
    const Directive *directive;
    const Node *function;
    HostStatement position; /* the root frame's statement that leads to it */
    bool is_conditional;    /* within that statement */
    bool is_position_conditional, needs_input, returns_output, discards_output, copies_to_host;
} DeviceUse;

typedef struct {
    PointsTo *points_to;
    const GPtrArray *pointers; /* the HostValues through which the statements pass the array */
    GPtrArray *origins;        /* of the array */
    Type element_type;

    GPtrArray *uses;     /* of DeviceUse, in order */
    GPtrArray *accesses; /* of HostAccess */
    GArray *neighbours;  /* of Section */
    GPtrArray *visited_data_directives;
    GPtrArray *updated_origins;     /* that the accesses may refer to in any other call */
    bool has_repeated_whole_access; /* in a loop, and under no condition */
    Preconditions preconditions;
} ArrayUses;

/* Walks the statements of `range`, and the functions that they call. `origins` are those of
 * `pointers`. */
ArrayUses collect_array_uses(PointsTo *points_to, const GPtrArray *pointers, GPtrArray *origins,
                             const Frame *root, const Placement *range);

/* Returns the sections that a directive maps, explicitly or not, in its function's names. An item
 * that cannot be parsed has no pointer. */
typedef struct {
    Section section;
    const Clause *clause; /* null for an implicit map */
    const ListItem *item;
} MappedItem;
GArray *list_mapped_items(const Node *function, const Directive *directive);

#endif
