/* One row of results.csv. docs/results.md says what each column means. */
#ifndef ROW_H
#define ROW_H

#include "base/fields.h"
#include "results/constructs.h"
#include "results/traits.h"

typedef enum {
    STATUS_NONE, /* not measured yet */
    STATUS_OK,
    STATUS_SKIPPED,
    STATUS_TIMEOUT,
    STATUS_WRONG, /* from here on, a status fails the run */
    STATUS_CRASHED,
    STATUS_COMPILE_ERROR,
    STATUS_HOST_FALLBACK,
} Status;

typedef enum { SKIP_NONE, SKIP_NOT_POSSIBLE, SKIP_TOO_SLOW, SKIP_MISSING } Skip;

typedef enum {
    TIER_UNKNOWN,
    TIER_DIRECTIVE,
    TIER_RESHAPED,
    TIER_PORTABLE,
    TIER_EXTENSION,
    TIER_ALGORITHM,
    TIER_BASELINE,
    TIER_HOST,
} Tier;

/* The plain row is what gains are measured against. A repeat is another row's candidate again. A
 * question is right only if something holds that the source does not show. */
typedef enum { ROLE_NONE, ROLE_PLAIN, ROLE_REPEAT, ROLE_QUESTION } Role;

typedef enum { ARITHMETIC_UNKNOWN, ARITHMETIC_FP32, ARITHMETIC_FP64, ARITHMETIC_TENSOR } Arithmetic;

/* What bounds a row's speed. cause_names has their names, in this order. */
typedef enum {
    CAUSE_UNKNOWN,
    CAUSE_NOT_FOUND,
    CAUSE_NEAR_THE_LIMIT,
    CAUSE_LIBRARY,
    CAUSE_LESS_WORK,
    CAUSE_LAUNCH,
    CAUSE_TRANSFERS,
    CAUSE_HOST,
    CAUSE_SERIAL,
    CAUSE_ONE_THREAD_A_TEAM,
    CAUSE_CLAUSE_NOT_HONOURED,
    CAUSE_FEW_THREADS,
    CAUSE_MANY_THREADS,
    CAUSE_UNCOALESCED,
    CAUSE_STRIDED,
    CAUSE_NO_REUSE,
    CAUSE_FEW_LOADS,
    CAUSE_OCCUPANCY,
    CAUSE_SPILLS,
    CAUSE_ATOMICS,
    CAUSE_MATH,
    CAUSE_ORDERED_SUM,
    CAUSE_INDEX_DIVISION,
} Cause;

/* The column race_check holds this, or else what kept the check from passing. */
#define RACE_CHECK_PASSED "passed"

extern const char *const status_names[], *const tier_names[], *const cause_names[];

/* One target construct's part in a row. A line of regions.csv. */
typedef struct {
    const char *region; /* FILE:LINE */
    const char *directive;
    double calls, time_s, teams, threads, bytes_to_device, bytes_from_device;
    double registers, shared_bytes, local_bytes; /* as ptxas gives them */
    Cause cause;
    const char *why, *cure;
    const char *code;     /* its loop with the directives in their places, at the smallest size */
    const Traits *traits; /* not stored; may be null */
} Region;

/* An empty cell is "" or NaN. */
typedef struct {
    const char *kernel, *variant, *form;
    const char *program; /* whose region `kernel` is; "" for a kernel file */
    double size;
    Status status;
    Skip skip;
    const char *note;

    /* What was built. */
    Tier tier;
    Role role;
    const char *directive, *switches, *maps, *flags, *compiler, *library, *source_id;
    const char *shape; /* what was done to its loops, in words */
    const char *target, *hardware, *device, *device_id;

    /* What was seen. */
    double rounds, samples, time_s, time_lo_s, time_hi_s, queued;
    double first_s, mapped_s, process_s, device_s, predicted_s;
    double teams, threads, regions, registers, shared_bytes;
    double bytes_to_device, bytes_from_device, step_bytes;
    double error;
    const char *race_check;

    /* What follows from that. */
    Arithmetic arithmetic;
    double flops, bytes, gflops, gbps, limit_gflops, limit_gbps, pct_of_limit;
    double baseline_s, vs_baseline;
    Cause cause;
    const char *why, *cure;
    const Traits *traits; /* of a program's region; not stored, and may be null */

    /* Kept in the run's other files. Each may be null. */
    GPtrArray *by_round;               /* for each round, a GArray of its samples' seconds */
    GPtrArray *by_region;              /* of Region */
    const ConstructIdentity *identity; /* of a program's construct */
} Row;

/* In the order of the files. */
extern const Field row_fields[], region_fields[];

Row *row_new(void);

/* Gives the row a status other than ok, and takes away its times. */
void row_fail(Row *row, Status status, const char *note);
void row_skip(Row *row, Skip why, const char *note);

static inline bool row_ok(const Row *row) {
    return row->status == STATUS_OK;
}

static inline bool row_failed(const Row *row) {
    return row->status >= STATUS_WRONG;
}

/* Returns true for a program's construct as it ran, and false for a candidate of `tune`. */
static inline bool row_is_construct(const Row *row) {
    return *row->program && equal(row->variant, "original");
}

/* Returns true for a program's construct that launched no kernel. `time_s` is its transfer time. */
static inline bool row_only_moves_data(const Row *row) {
    return isnan(row->teams);
}

/* Returns the seconds that all calls of a program's construct spent in transfers and allocation. */
double row_get_transfer_time(const Row *row);

/* Returns the seconds of all calls of the constructs `rows` in the round with index `round`; or NaN
 * if one of them lacks that round. */
double row_sum_round_time(const GPtrArray *rows, guint round);

/* Hash and equality of kernel, variant and size, for a GHashTable of rows. */
GHashTable *row_set_new(void);
GHashTable *row_set_of(const GPtrArray *rows);

/* "gemv (row-major)" */
const char *row_kernel_title(const Row *row);

/* A row's directives as lines of source. */
const char *row_pragmas(const Row *row);

#endif
