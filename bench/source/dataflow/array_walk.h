/* The state of a walk that follows one array through host code, and its alias queries. */
#ifndef ARRAY_WALK_H
#define ARRAY_WALK_H

#include "source/dataflow/array_uses.h"

/* The statements during which the source's own data constructs keep the array on the device. */
typedef struct {
    GPtrArray *mapped, *written; /* of HostValue: pointers, in the root's names */
    const Directive *opening;
} DataRegion;

typedef struct {
    ArrayUses *uses;
    Frame frame;
    HostStatement root_position;
    bool is_root_conditional, is_in_loop, is_under_if;
    int call_depth;
    guint *statement_count;
    DataRegion *region; /* the innermost; or null */
    Type *element_type; /* if not null, the walk only seeks this, and ignores refusals */
} ArrayWalk;

void refuse_at(const ArrayWalk *walk, const Node *node, const char *problem);

void refuse_directive(const ArrayWalk *walk, const Directive *directive, const char *problem);

bool may_be_array(const ArrayWalk *walk, const GPtrArray *origins);

/* A pointer that is read from memory is only a guess, which the types can rule out. */
bool may_touch_array(const ArrayWalk *walk, const Touch *touch);

typedef struct {
    bool touches, writes, may_release;
} ArrayAccessSummary;

const HostEffects *get_node_effects(const ArrayWalk *walk, const Node *node);

ArrayAccessSummary summarize_accesses(const ArrayWalk *walk, const Node *node);

bool is_array_pointer(const ArrayWalk *walk, const HostValue *value);

bool may_point_to_array(const ArrayWalk *walk, const HostValue *value);

#endif
