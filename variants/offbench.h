/* What a kernel or an experiment is written against. docs/kernels.md is the guide.
 *
 * One source is compiled several times: OB_TIMED is the code that is measured, OB_OBSERVED the same
 * with OBSERVE() switched on, OB_SERIAL the loop with no directive, OB_WIDE that with every float a
 * double, OB_REORDERED and OB_RACE the loop in parallel on the host, and OB_READ what tune reads.
 */
#ifndef OFFBENCH_H
#define OFFBENCH_H

#include <float.h>
#include <limits.h>
#include <math.h>
#include <omp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <ob/kernel.h>

#define OB_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define OB_JOIN_(a, b) a##b
#define OB_JOIN(a, b) OB_JOIN_(a, b)
#define OMP(...) OB_PRAGMA(omp __VA_ARGS__)

/* The entries of ARRAYS. Here each is a parameter; export.h reads them again as a table. */
#define IN(type, name, count) OB_ARRAY(OB_IN, const, type, name, count)
#define OUT(type, name, count) OB_ARRAY(OB_OUT, , type, name, count)
#define INOUT(type, name, count) OB_ARRAY(OB_INOUT, , type, name, count)
#define SCRATCH(type, name, count) OB_ARRAY(OB_SCRATCH, , type, name, count)
#define RESULT(type, name) OB_ARRAY(OB_RESULT, , type, name, 1)
#define OB_ARRAY(role, qualifier, type, name, count) , OB_UNUSED qualifier type *restrict name
#define OB_UNUSED __attribute__((unused))

typedef float ob_float; /* whatever wide.h makes of the word */
/* clang-format off */
#define OB_NUMBER_OF(type) _Generic(*(type *)0, ob_float: OB_REAL, double: OB_REAL, bool: OB_BOOL, \
    char: CHAR_MIN ? OB_SIGNED : OB_UNSIGNED, signed char: OB_SIGNED, unsigned char: OB_UNSIGNED, \
    short: OB_SIGNED, unsigned short: OB_UNSIGNED, int: OB_SIGNED, unsigned: OB_UNSIGNED, \
    long: OB_SIGNED, unsigned long: OB_UNSIGNED, long long: OB_SIGNED, \
    unsigned long long: OB_UNSIGNED, default: OB_UNSUPPORTED)
/* clang-format on */

/* The work that is timed. */
#define STEP static void ob_step(OB_UNUSED size_t n ARRAYS)

/* Optional parts. Each sets a pointer that export.h otherwise leaves null. */
#define OB_OPTIONAL(type, name, ...) \
    static type name(__VA_ARGS__); \
    OB_UNUSED static type (*const name##_hook)(__VA_ARGS__) = name; \
    static type name(__VA_ARGS__)
#define INPUT \
    OB_OPTIONAL(double, ob_input, OB_UNUSED size_t n, OB_UNUSED int array, OB_UNUSED size_t index, \
                OB_UNUSED double random, OB_UNUSED int pattern)
#define REFERENCE OB_OPTIONAL(void, ob_reference, size_t n ARRAYS)
#define CHECK OB_OPTIONAL(void, ob_check, struct ob_verdict *verdict, size_t n ARRAYS)

/* A program that reports what it sees through ob_fact and ob_time, and has no arrays to check. */
#define EXPERIMENT void ob_experiment(void)

/* Goes before a statement, and leaves a following `else` to the user's own `if`. */
#define OB_UNLESS(condition) \
    if (condition) { \
    } else

#if defined(OB_READ)

#define OFFLOAD(depth, ...) OMP(target teams distribute parallel for collapse(depth) __VA_ARGS__)
#define INNER(...) OMP(parallel for __VA_ARGS__)
#define OWN_DIRECTIVE(depth)

#elif defined(OB_SERIAL) || defined(OB_WIDE)

/* The linker collects these notes, which tell offbench what variants suit the loops. A note is
 * never 0, so the loop always runs. */
#define OB_NOTE(value) \
    OB_UNLESS(!({ \
        static volatile int ob_note __attribute__((section("ob_notes"), used)) = value; \
        ob_note; \
    }))
#define OFFLOAD(depth, ...) OB_NOTE(depth)
#define INNER(...) OB_NOTE(OB_NOTE_INNER)
#define OWN_DIRECTIVE(depth) OB_NOTE(depth)

/* The reference changes the direction of rounding, which these must not follow. */
#define rint(x) roundeven(x)
#define rintf(x) roundevenf(x)
#define nearbyint(x) roundeven(x)
#define nearbyintf(x) roundevenf(x)
#define lrint(x) lround(roundeven(x))
#define lrintf(x) lroundf(roundevenf(x))
#define llrint(x) llround(roundeven(x))
#define llrintf(x) llroundf(roundevenf(x))

#else

/* Neighbouring iterations on different threads of the host, as on a GPU or under simd. */
#ifdef OB_REORDERED
#undef CLAUSES
#define CLAUSES schedule(static, 1)
#define COLLAPSE 6
#endif

/* The switches of variants/directives.txt, and their values when a variant leaves them out. */
#ifndef DIRECTIVE
#define DIRECTIVE target teams distribute parallel for
#endif
#ifndef CLAUSES
#define CLAUSES
#endif
#ifndef COLLAPSE
#define COLLAPSE 1
#endif
#ifdef OUTER_DIRECTIVE
#define OB_OUTER OMP(OUTER_DIRECTIVE)
#else
#define OB_OUTER
#endif
#ifdef WHOLE_DIRECTIVE
#define OB_LOOP_CLAUSES(...)
#else
#define OB_LOOP_CLAUSES(...) __VA_ARGS__
#endif

/* The clause that merges the lesser of `depth` and COLLAPSE loops, each from 1 to 6. */
/* clang-format off */
#define OB_UP_TO_1 , , , , ,
#define OB_UP_TO_2 , collapse(2), collapse(2), collapse(2), collapse(2), collapse(2)
#define OB_UP_TO_3 , collapse(2), collapse(3), collapse(3), collapse(3), collapse(3)
#define OB_UP_TO_4 , collapse(2), collapse(3), collapse(4), collapse(4), collapse(4)
#define OB_UP_TO_5 , collapse(2), collapse(3), collapse(4), collapse(5), collapse(5)
#define OB_UP_TO_6 , collapse(2), collapse(3), collapse(4), collapse(5), collapse(6)
/* clang-format on */
#define OB_PICK_1(a, b, c, d, e, f) a
#define OB_PICK_2(a, b, c, d, e, f) b
#define OB_PICK_3(a, b, c, d, e, f) c
#define OB_PICK_4(a, b, c, d, e, f) d
#define OB_PICK_5(a, b, c, d, e, f) e
#define OB_PICK_6(a, b, c, d, e, f) f
#define OB_APPLY(macro, ...) macro(__VA_ARGS__)
#define OB_COLLAPSE(depth) OB_APPLY(OB_JOIN(OB_PICK_, depth), OB_JOIN(OB_UP_TO_, COLLAPSE))

/* The runtime hears of an OFFLOAD before its region, and so knows one that never reaches it. */
#if defined(OB_OBSERVED) && !defined(ON_HOST)
#define OB_ANNOUNCE OB_UNLESS((ob_expect_region(__LINE__), false))
#else
#define OB_ANNOUNCE
#endif

/* The variant's directive, for `depth` parallel loops that need the clauses after it. */
#ifdef INNER_ALONE
#define OFFLOAD(depth, ...)
#else
#define OFFLOAD(depth, ...) \
    OB_ANNOUNCE OB_OUTER OMP(DIRECTIVE OB_COLLAPSE(depth) CLAUSES OB_LOOP_CLAUSES(__VA_ARGS__))
#endif

/* Stands for OFFLOAD before a directive that is written out. */
#define OWN_DIRECTIVE(depth)

/* Where a variant with two levels puts its second directive. */
#ifdef INNER_DIRECTIVE
#define INNER(...) OMP(INNER_DIRECTIVE __VA_ARGS__)
#else
#define INNER(...)
#endif

#endif

/* OBSERVE() records the team and thread that run an iteration. */
#ifdef OB_OBSERVED
#include <ob/observe.h>
/* A cleanup, because a call in the body changes how Clang compiles `teams loop`. */
#define OBSERVE() \
    OB_UNUSED __attribute__((cleanup(ob_observe_caller))) char OB_JOIN(ob_at_, __COUNTER__) = 0
#define OBSERVE_AS(team, thread) ob_observe(team, thread)
#else
#define OBSERVE() (void)0
#define OBSERVE_AS(team, thread) (void)0
#endif

#ifdef OB_WIDE
#include <ob/wide.h>
#endif

#endif
