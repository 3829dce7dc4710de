#include "arrays.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static uint64_t run_seed;
static int run_pattern;

void ob_inputs_choose(const char *seed, const char *pattern) {
    run_seed = strtoull(seed, NULL, 10);
    run_pattern = (int)strtol(pattern, NULL, 10);
}

/* SplitMix64's finaliser: any element can be made alone, by any thread. */
static uint64_t mix(uint64_t x) {
    x = (x ^ x >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    x = (x ^ x >> 27) * UINT64_C(0x94D049BB133111EB);
    return x ^ x >> 31;
}

double ob_random(int stream, size_t index) {
    uint64_t start = mix(run_seed * 64 + stream + 1);
    return (double)(int64_t)(mix(start + index * UINT64_C(0x9E3779B97F4A7C15)) >> 11) * 0x1p-53;
}

#define FOR_TYPE_OF(array, ACTION) \
    switch ((array)->number * 100 + (array)->width) { \
        ACTION(OB_REAL, float) \
        ACTION(OB_REAL, double) \
        ACTION(OB_SIGNED, int8_t) \
        ACTION(OB_SIGNED, int16_t) \
        ACTION(OB_SIGNED, int32_t) \
        ACTION(OB_SIGNED, int64_t) \
        ACTION(OB_UNSIGNED, uint8_t) \
        ACTION(OB_UNSIGNED, uint16_t) \
        ACTION(OB_UNSIGNED, uint32_t) \
        ACTION(OB_UNSIGNED, uint64_t) \
        ACTION(OB_BOOL, uint8_t) \
    default: \
        abort(); /* offbench refuses such a kernel before it makes arrays */ \
    }

#define LOAD(number, type) \
    case (size_t)(number) * 100 + sizeof(type): \
        for (size_t i = 0; i < count; i++) \
            values[i] = (double)((const type *)data)[first + i]; \
        break;

#define STORE(number, type) \
    case (size_t)(number) * 100 + sizeof(type): \
        for (size_t i = 0; i < count; i++) \
            ((type *)data)[first + i] = (type)values[i]; \
        break;

void ob_load(const struct ob_array *array, const void *data, size_t first, size_t count,
             double *values) {
    FOR_TYPE_OF(array, LOAD)
}

void ob_store(const struct ob_array *array, void *data, size_t first, size_t count,
              const double *values) {
    FOR_TYPE_OF(array, STORE)
}

void ob_poison(void *data, size_t bytes) {
    uint64_t *words = data, poison = OB_POISON;
#pragma omp parallel for if (bytes > 1 << 20)
    for (size_t i = 0; i < bytes / 8; i++)
        words[i] = poison;
    memcpy(words + bytes / 8, &poison, bytes % 8);
}

bool ob_is_poison(const struct ob_array *array, const void *data, size_t index) {
    static const uint64_t poison = OB_POISON;
    size_t offset = index * array->width;
    return !memcmp((const char *)data + offset, (const char *)&poison + offset % 8, array->width);
}

bool ob_same(const struct ob_array *array, const void *a, const void *b, size_t first,
             size_t count) {
    size_t offset = first * array->width;
    return !memcmp((const char *)a + offset, (const char *)b + offset, count * array->width);
}

void ob_input_block(const struct ob_arrays *arrays, int which, size_t first, double *values) {
    const struct ob_array *array = &arrays->shape.array[which];
    size_t count = ob_block_length(array, first);
    for (size_t i = 0; i < count; i++)
        values[i] = ob_random(which, first + i);
    if (arrays->model->input)
        arrays->model->input(arrays->shape.n, which, first, count, values, run_pattern);
    else if (array->number == OB_REAL)
        for (size_t i = 0; i < count; i++)
            values[i] += 0.5;
    else
        for (size_t i = 0; i < count; i++)
            values[i] = array->number == OB_BOOL ? values[i] < 0.5 : 100 * values[i];
    for (size_t i = 0; array->number == OB_BOOL && i < count; i++)
        values[i] = values[i] != 0;
}

void ob_array_fill(const struct ob_arrays *arrays, int which) {
    const struct ob_array *array = &arrays->shape.array[which];
    if (!ob_is_input(array)) {
        ob_poison(arrays->data[which], ob_array_bytes(array));
        return;
    }
#pragma omp parallel for if (array->count > 1 << 16)
    for (size_t first = 0; first < array->count; first += OB_BLOCK) {
        double values[OB_BLOCK];
        ob_input_block(arrays, which, first, values);
        ob_store(array, arrays->data[which], first, ob_block_length(array, first), values);
    }
}

/* Byte `at` of the two guards, counted as if the array were not between them. As floats they lie
 * between 1 and 2, and as doubles near 0.01. */
static unsigned char guard_byte(int which, int salt, size_t at) {
    uint32_t word = 0x3F800000 | mix((at / 4 * OB_MAX_ARRAYS + which) * 16 + salt) >> 41;
    return (unsigned char)(word >> at % 4 * 8);
}

static ptrdiff_t guard_offset(const struct ob_array *array, size_t at) {
    return (ptrdiff_t)(at - OB_GUARD + (at < OB_GUARD ? 0 : ob_array_bytes(array)));
}

void ob_guards_fill(const struct ob_arrays *arrays, int which, int salt) {
    unsigned char *data = arrays->data[which];
    for (size_t at = 0; at < 2 * (size_t)OB_GUARD; at++)
        data[guard_offset(&arrays->shape.array[which], at)] = guard_byte(which, salt, at);
}

void ob_guards_require(const struct ob_arrays *arrays, int which) {
    const struct ob_array *array = &arrays->shape.array[which];
    const unsigned char *data = arrays->data[which];
    for (size_t at = 0; at < 2 * (size_t)OB_GUARD; at++) {
        ptrdiff_t offset = guard_offset(array, at), width = (ptrdiff_t)array->width;
        if (data[offset] != guard_byte(which, 0, at))
            ob_quit("wrong", "%s[%td] is written, outside the %zu elements of %s", array->name,
                    (offset + OB_GUARD) / width - OB_GUARD / width, array->count, array->name);
    }
}

void ob_input_changed(const struct ob_array *array) {
    ob_quit("wrong", "the step changes the IN array %s: declare it INOUT, or work on a copy",
            array->name);
}

void ob_array_create(struct ob_arrays *arrays, int which) {
    const struct ob_array *array = &arrays->shape.array[which];
    char *memory = mmap(NULL, ob_allocated_bytes(array), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        ob_quit("skipped", "no host memory for %s: %s", array->name, strerror(errno));
    madvise(memory, ob_allocated_bytes(array), MADV_HUGEPAGE);
    arrays->data[which] = memory + ob_lead_bytes(array);
    ob_guards_fill(arrays, which, 0);
}

void ob_array_destroy(struct ob_arrays *arrays, int which) {
    const struct ob_array *array = &arrays->shape.array[which];
    munmap((char *)arrays->data[which] - ob_lead_bytes(array), ob_allocated_bytes(array));
}

struct ob_arrays ob_arrays_create(const struct ob_kernel *model, size_t n) {
    struct ob_arrays arrays = {.model = model};
    model->shape(n, &arrays.shape);
    for (int i = 0; i < arrays.shape.count; i++) {
        ob_array_create(&arrays, i);
        ob_array_fill(&arrays, i);
    }
    return arrays;
}
