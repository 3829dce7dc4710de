/* What identifies a program's constructs when their lines change: a run's constructs.csv. */
#ifndef CONSTRUCTS_H
#define CONSTRUCTS_H

#include "base/fields.h"

typedef enum { CONSTRUCT_REGION, CONSTRUCT_DATA } ConstructKind;

/* A member that is not known is "". Lists are separated by spaces. */
typedef struct {
    const char *region; /* FILE:LINE */
    ConstructKind kind;
    const char *function;
    const char *content_id; /* a hash of the region's tokens, without its directives */
    const char *variables;  /* the sorted names that it uses and does not declare */
    const char *outputs;    /* the arrays among those that it writes */
    /* If the region runs in the `if` branch of a guard whose `else` branch holds only regions that
     * never ran: the source_id and the content_id of each of those. */
    const char *fallback_ids;
} ConstructIdentity;

extern const Field construct_fields[];

/* Returns an identity of which only `region` and `kind` are known. */
ConstructIdentity create_construct_identity(const char *region, ConstructKind kind);

#endif
