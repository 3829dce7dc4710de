/* Finds the pointers among which a range of statements passes an array, as in a swap. */
#ifndef POINTER_CLASSES_H
#define POINTER_CLASSES_H

#include "source/dataflow/call_frames.h"

/* An assignment, an initialization or one half of a swap, in the root frame's names. Either value
 * is null if it is no HostValue. */
typedef struct {
    const HostValue *destination, *source;
    guint offset; /* of the root frame's statement */
} PointerCopy;

/* Appends the copies that `node` and its callees make. Returns false if they are too many. */
bool collect_pointer_copies(PointsTo *points_to, const Frame *frame, const Node *node,
                            GArray *copies);

/* Returns `pointer` and all that the copies connect it to; or null if one of them can get any other
 * value. */
GPtrArray *find_pointer_class(const GArray *copies, const HostValue *pointer);

#endif
