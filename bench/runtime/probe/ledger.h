/* The account that the probe keeps of a user's program. It lives in a file that the process maps,
 * so offbench can read it however the program ends. */
#ifndef OB_LEDGER_H
#define OB_LEDGER_H

#include <stdbool.h>
#include <stdint.h>

enum { OB_MAX_SITES = 1024, OB_MAX_FLOWS = 4096, OB_MAX_GROUPS = 16, OB_NAME_BYTES = 160 };

struct ob_launch_shape {
    int teams, threads;
    bool generic; /* one thread runs what lies outside a parallel construct */
};

enum { OB_MAX_SCALARS = 24, OB_SCALAR_NAME_BYTES = 23 };

/* An argument that a kernel takes by value. */
struct ob_scalar {
    char name[OB_SCALAR_NAME_BYTES];
    bool varies;   /* among the calls of its group */
    int64_t value; /* in the first of them, read as a signed integer */
};

/* Calls of one region that run the same code on about as many iterations. */
struct ob_group {
    uintptr_t code;
    int magnitude;
    int slowness; /* above 0 for the calls that took far longer than another such group's */
    long first_call, later_call; /* counted among all of the region's */
    long calls;                  /* that have ended */
    double seconds, fastest;
    struct ob_launch_shape shape;
    struct ob_scalar scalars[OB_MAX_SCALARS]; /* the unused ones have no name */
};

/* The runtime entry points of the data constructs. `target data` calls both of the first two. */
enum { OB_DATA_BEGIN = 1, OB_DATA_END = 2, OB_DATA_UPDATE = 4 };

/* A target construct. Site 0 stands for the calls of omp_target_memcpy and its like. */
struct ob_site {
    char file[512];
    int line;
    bool launches;
    int data_entry_points; /* those that it has called */
    long calls, host_calls;
    double seconds, host_s, moving_s; /* on the device; on the host; in transfers and allocation */
    double to_device, from_device;
    int groups;
    struct ob_group group[OB_MAX_GROUPS];
};

enum ob_waste {
    OB_SENT_AGAIN,      /* the bytes that were last sent */
    OB_SENT_BACK,       /* the bytes that were last fetched */
    OB_FETCHED_AS_SENT, /* or as they were last fetched */
    OB_ALLOCATED_AGAIN,
    OB_UNUSED_TRANSFER, /* unused.h defines these two */
    OB_UNUSED_ALLOCATION,
    OB_WASTES
};

/* Every transfer is compared with the one before by a sample of its bytes, and some in full. */
struct ob_tally {
    long alike, confirmed, refuted;
    double alike_s, confirmed_s, bytes;
    long total_count; /* for the unused kinds: all sends, or all allocations, of the flow */
};

/* One variable at one site. */
struct ob_flow {
    int site;
    char name[OB_NAME_BYTES]; /* "" if unknown */
    bool has_to_type, has_always_modifier;
    bool is_copied_back; /* by any site */
    bool resets_array;   /* a repeated send replaced values that the device had written */
    long fetch_count;
    struct ob_tally tally[OB_WASTES];
};

struct ob_ledger {
    double start_s;    /* to start the device */
    double empty_s;    /* for a region that does nothing */
    double overhead_s; /* to compare transfers */
    int sites, flows;
    struct ob_site site[OB_MAX_SITES];
    struct ob_flow flow[OB_MAX_FLOWS];
};

#endif
