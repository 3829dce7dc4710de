/* The right outputs for one kernel and size, and how far from them rounding can lead. The reference
 * program writes them once into a file in memory, and every round maps that file. */
#ifndef OB_EXPECTED_H
#define OB_EXPECTED_H

#include <ob/kernel.h>

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { OB_BINADES = 2048, OB_WITNESSES = 255, OB_REMEMBERED = 128 };

/* Numbers from one power of two up to the next share a binade. */
static inline int ob_binade(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (int)(bits >> 52) & (OB_BINADES - 1);
}

/* How one output is judged. */
struct ob_allowance {
    /* The error that rounding explains, for an expected value of each binade. */
    double rounding[OB_BINADES];
    /* Whatever rounding explains, no error passes ceiling * (|expected| + floor). */
    double ceiling, floor;
    /* Elements that may differ by more, because rounding tips them over a threshold. */
    size_t flips;
    /* The loop in double is right too, where the loop as written loses too many digits. */
    bool has_wide;
    /* A spread of the elements that the step changes in place, with their values before it. */
    int witness_count;
    struct ob_witness {
        size_t index;
        double before;
    } witnesses[OB_WITNESSES];
};

static inline double ob_ceiling(const struct ob_allowance *allowance, double expected) {
    return allowance->ceiling * (fabs(expected) + allowance->floor);
}

/* Outputs that have passed the check, by their hash. A launch with such a hash, in any round, needs
 * no transfer to be checked. */
struct ob_passed {
    unsigned count; /* ever added; the oldest give way */
    struct ob_outcome {
        uint64_t digest;
        double error;
        double bytes; /* that the job must move, which can depend on the outputs */
    } outcome[OB_REMEMBERED];
};

struct ob_expected {
    size_t bytes;
    struct ob_passed *passed;       /* writable in every process */
    struct ob_allowance *allowance; /* for each array */
    void *plain[OB_MAX_ARRAYS];     /* what the serial loop, or the kernel's REFERENCE, gives */
    void *wide[OB_MAX_ARRAYS];      /* takes no memory until it is written */
};

struct ob_expected ob_expected_open(const char *path, const struct ob_shape *shape, bool writable);
void ob_expected_close(struct ob_expected *expected);

#endif
