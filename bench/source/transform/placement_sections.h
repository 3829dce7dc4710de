/* The state of checking one placement, and the choice of the sections that it maps. */
#ifndef PLACEMENT_SECTIONS_H
#define PLACEMENT_SECTIONS_H

#include "source/dataflow/array_uses.h"
#include "source/transform/placement_checks.h"

#define REFUSE(...) refuse_because(REFUSAL_DEPENDENCE, __VA_ARGS__)

typedef struct {
    const PlacementContext *context;
    Placement *placement;
    const GPtrArray *pointers;
    Frame root;
    const Node *range;          /* a block of the range's statements */
    const HostEffects *effects; /* of that block */
    GPtrArray *functions;       /* whose code the result depends on */
    ArrayUses uses;
} PlacementCheck;

const char *locate_node(const Node *node);

void require_no_host_access(PlacementCheck *check);

bool is_usable_section(PlacementCheck *check, Section section, const Node *source);

/* Sets the anchor, and the sections that are mapped there. */
Preconditions choose_anchor(PlacementCheck *check, const GArray *copies);

Preconditions check_shadowing(const PlacementCheck *check);

#endif
