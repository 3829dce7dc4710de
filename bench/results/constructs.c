#include "results/constructs.h"

static const char *const kind_names[] = {"region", "data", NULL};

const Field construct_fields[] = {
    FIELD(ConstructIdentity, region),       CHOICE_FIELD(ConstructIdentity, kind, kind_names),
    FIELD(ConstructIdentity, function),     FIELD(ConstructIdentity, content_id),
    FIELD(ConstructIdentity, variables),    FIELD(ConstructIdentity, outputs),
    FIELD(ConstructIdentity, fallback_ids), {0},
};

ConstructIdentity create_construct_identity(const char *region, ConstructKind kind) {
    ConstructIdentity identity;
    fields_clear(construct_fields, &identity);
    identity.region = region, identity.kind = kind;
    return identity;
}
