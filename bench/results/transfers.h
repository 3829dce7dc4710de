/* A program's wasteful transfers: a run's transfers.csv. */
#ifndef TRANSFERS_H
#define TRANSFERS_H

#include "base/text.h"

/* In the order of the probe's enum ob_waste. */
typedef enum {
    WASTE_SENT_AGAIN,
    WASTE_SENT_BACK,
    WASTE_FETCHED_UNCHANGED,
    WASTE_ALLOCATED_AGAIN,
    WASTE_UNUSED_TRANSFER,
    WASTE_UNUSED_ALLOCATION
} WasteKind;

/* What requests a transfer. */
typedef enum {
    ORIGIN_UNKNOWN,  /* a mapper, or a run that was stored without this column */
    ORIGIN_MAP,      /* a map of type `to` or `tofrom`, explicit or implicit */
    ORIGIN_MAP_FROM, /* any other map of `target` or `target data` */
    ORIGIN_EXIT_DATA,
    ORIGIN_ALWAYS, /* a map with the `always` modifier */
    ORIGIN_UPDATE,
    ORIGIN_MEMCPY
} TransferOrigin;

typedef struct {
    const char *region; /* FILE:LINE of the construct */
    const char *variable;
    WasteKind kind;
    double count, bytes; /* how often, and how much each time */
    double cost_s;       /* of them all */
    double confirmed;    /* how many were compared in full; the others, by a sample */
    TransferOrigin origin;
    double fetches;     /* of the variable by this construct, redundant or not */
    double copied_back; /* 1 if any construct fetches the array, and otherwise 0 */
    double total_count; /* for an unused kind: the sends, or the allocations, used or not */
} Waste;

static inline bool is_unused_kind(WasteKind kind) {
    return kind == WASTE_UNUSED_TRANSFER || kind == WASTE_UNUSED_ALLOCATION;
}

void transfers_write(const char *folder, const GPtrArray *wastes);

/* None, if the folder has no such file. */
GPtrArray *transfers_read(const char *folder);

#endif
