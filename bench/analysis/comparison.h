/* Judges each row of a new run against the same row of an old one, and a program's totals. */
#ifndef COMPARISON_H
#define COMPARISON_H

#include "analysis/program_totals.h"
#include "results/setup.h"

typedef enum { VERDICT_FASTER, VERDICT_SLOWER, VERDICT_SAME, VERDICT_OPEN, VERDICTS } Verdict;

typedef struct {
    const Row *old, *new;
    Interval ratio; /* of new time to old, where both are ok */
    Verdict verdict;
    bool regressed;
    bool is_judged_in_total; /* a data construct: transfers may have moved to it from another */
} Pair;

typedef struct {
    TotalKind kind;
    TotalChange change;
    Verdict verdict;
    bool regressed;
} TotalPair;

typedef struct {
    GPtrArray *rows;
    Setup setup;
    GPtrArray *totals; /* of RoundTotals; null unless the run is a program's */
} Side;

typedef struct {
    GPtrArray *timed;   /* of Pair: ok on both sides */
    GPtrArray *changed; /* of Pair: with another status */
    GPtrArray *only_old, *only_new;
    bool is_same_program; /* both runs are of programs that share a name or a construct */
    GPtrArray *totals;    /* of TotalPair; empty unless that program finished in both runs */
    int tally[VERDICTS], regressions;
    int without_spread;
    GPtrArray *objections; /* sentences: why the new run fails, beside its regressions */
} Comparison;

/* The columns that a comparison reads, beside those that every file has. */
#define COMPARISON_COLUMNS \
    "time_lo_s time_hi_s rounds samples skip predicted_s note directive flags compiler device " \
    "device_id source_id program teams regions mapped_s process_s bytes_to_device " \
    "bytes_from_device"

/* Returns the command of a run without its seed, which differs between any two runs. */
const char *get_unseeded_command(const Side *side);

/* `threshold` and `drift` are fractions; `drift` may be NaN. */
Comparison comparison_of(const Side *old, const Side *new, double threshold, double drift);

#endif
