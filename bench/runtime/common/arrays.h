/* A kernel's arrays in host memory. Each lies between two guard zones, which show a stray write. */
#ifndef OB_ARRAYS_H
#define OB_ARRAYS_H

#include <ob/kernel.h>

#include <stdint.h>

/* Fills outputs before a launch. It is a NaN as a float and as a double. */
#define OB_POISON UINT64_C(0xFFF5A5A5FFF5A5A5)

enum {
    OB_BLOCK = 2048, /* elements handled at once; a multiple of 8, so that poison keeps its phase */
    OB_GUARD = 16384 /* bytes in a guard zone */
};

struct ob_arrays {
    const struct ob_kernel *model; /* which makes the inputs */
    struct ob_shape shape;
    void *data[OB_MAX_ARRAYS];
};

static inline size_t ob_array_bytes(const struct ob_array *array) {
    return array->count * array->width;
}

/* What is allocated before an array, of which the guard is the end. A large array then starts on a
 * large page, as it would alone; off one, a loop with a long stride ran a fifth slower. */
static inline size_t ob_lead_bytes(const struct ob_array *array) {
    enum { LARGE_PAGE = 2 << 20 };
    return ob_array_bytes(array) < LARGE_PAGE ? OB_GUARD : LARGE_PAGE;
}

static inline size_t ob_allocated_bytes(const struct ob_array *array) {
    return ob_lead_bytes(array) + ob_array_bytes(array) + OB_GUARD;
}

static inline bool ob_is_input(const struct ob_array *array) {
    return array->role == OB_IN || array->role == OB_INOUT;
}

static inline bool ob_is_output(const struct ob_array *array) {
    return array->role != OB_IN && array->role != OB_SCRATCH;
}

static inline bool ob_is_float(const struct ob_array *array) {
    return array->number == OB_REAL && array->width == sizeof(float);
}

/* The elements in the block that begins at `first`. */
static inline size_t ob_block_length(const struct ob_array *array, size_t first) {
    return array->count - first < OB_BLOCK ? array->count - first : OB_BLOCK;
}

/* Chooses this process's inputs: any seed, and the place of a word in the kernel's PATTERNS. */
void ob_inputs_choose(const char *seed, const char *pattern);

/* The inputs of a block, before they are rounded to the array's type. */
void ob_input_block(const struct ob_arrays *arrays, int which, size_t first, double *values);

/* Allocates array `which` of the shape and its guards. Its elements take no memory yet. */
void ob_array_create(struct ob_arrays *arrays, int which);
void ob_array_destroy(struct ob_arrays *arrays, int which);

/* Gives an input its values, and poisons any other array. */
void ob_array_fill(const struct ob_arrays *arrays, int which);

/* Fills the guards with numbers that differ for each array and each `salt`, and are of ordinary
 * size, so that no likely stray write leaves them as they were. */
void ob_guards_fill(const struct ob_arrays *arrays, int which, int salt);

/* Quits as `wrong` if the guards no longer hold what salt 0 gives. */
void ob_guards_require(const struct ob_arrays *arrays, int which);

/* Quits as `wrong`, because an IN array has changed. */
__attribute__((noreturn)) void ob_input_changed(const struct ob_array *array);

/* Creates and fills every array of a kernel at size n. */
struct ob_arrays ob_arrays_create(const struct ob_kernel *model, size_t n);

void ob_poison(void *data, size_t bytes);
bool ob_is_poison(const struct ob_array *array, const void *data, size_t index);

/* Converts between `count` elements of an array, from `first` on, and doubles. */
void ob_load(const struct ob_array *array, const void *data, size_t first, size_t count,
             double *values);
void ob_store(const struct ob_array *array, void *data, size_t first, size_t count,
              const double *values);

/* Whether `count` elements from `first` on have the same bits in both. */
bool ob_same(const struct ob_array *array, const void *a, const void *b, size_t first,
             size_t count);

#endif
