/* Follows calls from one function, and translates each callee's expressions to its names. */
#ifndef CALL_FRAMES_H
#define CALL_FRAMES_H

#include "source/dataflow/host_effects.h"

typedef struct Frame Frame;
struct Frame {
    const Node *function;
    const Node *call;    /* null in the root frame */
    const Frame *caller; /* likewise */
    guint scope_begin;   /* in the root frame: its variables from this offset on are not visible */
    bool is_conditional; /* the root's statement may end without reaching the current position */
};

/* Substitutes arguments for parameters, and initializers for local variables. */
const HostValue *translate_value(const Frame *frame, const HostValue *value);
Section translate_section(const Frame *frame, Section section);

/* Returns whether `value` means the same at the start of the root frame's scope as in `source`. */
bool is_visible_in_root(const Frame *root, const Node *source, const HostValue *value);

/* Returns whether each name in `section` has the same meaning at `offset` in `function`. */
bool is_section_visible(const Node *function, guint offset, Section section);

/* Returns the objects that `origin` stands for in this activation. The caller frees the array. */
GPtrArray *resolve_in_frame(PointsTo *points_to, const Frame *frame, const Origin *origin);

#endif
