/* The contract between a compiled kernel and the runtime. */
#ifndef OB_KERNEL_H
#define OB_KERNEL_H

#include <stdbool.h>
#include <stddef.h>

enum { OB_MAX_ARRAYS = 32, OB_NOTE_INNER = -1 };

enum ob_role { OB_IN, OB_OUT, OB_INOUT, OB_SCRATCH, OB_RESULT };
enum ob_number { OB_REAL, OB_SIGNED, OB_UNSIGNED, OB_BOOL, OB_UNSUPPORTED };

struct ob_array {
    const char *name;
    const char *type, *extent; /* as the source writes them */
    enum ob_role role;
    enum ob_number number;
    size_t width;
    size_t count; /* SIZE_MAX when the count overflows */
};

/* A kernel at one size. */
struct ob_shape {
    size_t n;
    int count;
    struct ob_array array[OB_MAX_ARRAYS];
    double flops;
    double tolerance; /* 0 when the kernel leaves it to offbench */
};

/* What a check has found so far. */
struct ob_verdict {
    double tolerance;
    double error; /* the largest relative error */
    size_t wrong;
    bool partial; /* the check stopped at the first wrong elements */
    int array;    /* which holds the first wrong element, or -1 after a kernel's own CHECK */
    size_t first_index;
    char first[200]; /* the first wrong element, in words */
};

/* One compilation of a kernel's source. An optional part that it lacks is null. */
struct ob_kernel {
    void (*shape)(size_t n, struct ob_shape *shape);
    void (*step)(size_t n, void *const *data);
    double (*bytes)(size_t n, void *const *data);
    /* Turns `count` uniform numbers into input values. */
    void (*input)(size_t n, int array, size_t first, size_t count, double *values, int pattern);
    void (*reference)(size_t n, void *const *data);
    void (*check)(struct ob_verdict *verdict, size_t n, void *const *data);
    /* Tells OBSERVE() where to put its marks. */
    void (*observe)(unsigned char *on_host, unsigned char *on_device);
    const int *notes, *notes_end; /* each OFFLOAD's depth, and OB_NOTE_INNER for each INNER */
    const char *patterns;
    bool on_host, library;
};

/* Each compilation exports this. */
void ob_export(struct ob_kernel *kernel);

/* Judges elements first .. first + count of an array, each relative to its scale. NaN and
 * infinity must match. Safe to call from several threads. */
void ob_judge(struct ob_verdict *verdict, const char *array, size_t first, size_t count,
              const double *got, const double *expected, const double *scale);

/* A number in [0, 1) that depends only on the run's seed and the two arguments. */
double ob_random(int stream, size_t index);

/* Reports one observation to offbench. */
__attribute__((format(printf, 2, 3))) void ob_fact(const char *name, const char *format, ...);

/* Ends the program with a status of results.csv and its cause. */
__attribute__((format(printf, 2, 3), noreturn)) void ob_quit(const char *status, const char *format,
                                                             ...);

/* Samples `work` with a cold cache, reports the median in seconds as the fact `name`, and returns
 * it. */
double ob_time(const char *name, void (*work)(void *), void *context);

void ob_experiment(void);

#endif
