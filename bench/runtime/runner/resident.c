#include "resident.h"

#include <ob/device.h>
#include <string.h>

/* Copies `from`, or poison if it is null. */
static void overwrite(uint64_t *to, const uint64_t *from, size_t bytes) {
    size_t words = bytes / 8;
    OB_EVERY_THREAD(is_device_ptr(to, from))
    for (size_t i = 0; i <= words; i++) {
        if (i < words)
            to[i] = from ? from[i] : OB_POISON;
        else
            for (size_t k = 0; k < bytes % 8; k++)
                ((char *)&to[i])[k] =
                    (char)(from ? ((const unsigned char *)&from[i])[k] : OB_POISON >> 8 * k);
    }
}

static uint64_t hash(const uint64_t *data, size_t bytes) {
    size_t words = bytes / 8;
    uint64_t sum = 0;
    OB_EVERY_THREAD(is_device_ptr(data) reduction(+ : sum))
    for (size_t i = 0; i <= words; i++) {
        uint64_t word = 0;
        if (i < words)
            word = data[i];
        else
            for (size_t k = 0; k < bytes % 8; k++)
                word = word << 8 | ((const unsigned char *)&data[i])[k];
        word = (word ^ word >> 32) * UINT64_C(0x9E3779B97F4A7C15) + i;
        sum += (word ^ word >> 29) * (2 * i + 1);
    }
    return sum;
}

void ob_map_enter(const struct ob_arrays *arrays, int which) {
    const struct ob_array *array = &arrays->shape.array[which];
    __attribute__((unused)) char *data = arrays->data[which],
                                 *guarded = data - ob_lead_bytes(array);
    __attribute__((unused)) size_t bytes = ob_array_bytes(array);
    if (array->role == OB_RESULT)
        return;
#pragma omp target enter data map(alloc : guarded[0 : ob_allocated_bytes(array)])
#pragma omp target update to(data[0 : bytes]) if (ob_is_input(array))
}

void ob_map_fetch(const struct ob_arrays *arrays, int which) {
    const struct ob_array *array = &arrays->shape.array[which];
    __attribute__((unused)) char *data = arrays->data[which];
    if (array->role == OB_OUT || array->role == OB_INOUT) {
#pragma omp target update from(data[0 : ob_array_bytes(array)])
    }
}

void ob_map_leave(const struct ob_arrays *arrays, int which) {
    const struct ob_array *array = &arrays->shape.array[which];
    __attribute__((unused)) char *guarded = (char *)arrays->data[which] - ob_lead_bytes(array);
    if (array->role != OB_RESULT) {
#pragma omp target exit data map(delete : guarded[0 : ob_allocated_bytes(array)])
    }
}

static void copy_guards(const struct ob_arrays *arrays, int which, bool to_device) {
    char *data = arrays->data[which];
    __attribute__((unused)) char *before = data - OB_GUARD;
    __attribute__((unused)) char *after = data + ob_array_bytes(&arrays->shape.array[which]);
#pragma omp target update to(before[0 : OB_GUARD], after[0 : OB_GUARD]) if (to_device)
#pragma omp target update from(before[0 : OB_GUARD], after[0 : OB_GUARD]) if (!to_device)
}

void ob_resident_add(struct ob_resident *resident, int which) {
    const struct ob_array *array = &resident->arrays->shape.array[which];
    char *data = resident->arrays->data[which];
    if (array->role == OB_RESULT)
        return;
    ob_map_enter(resident->arrays, which);
    copy_guards(resident->arrays, which, true);
#pragma omp target data use_device_ptr(data)
    resident->address[which] = data;
    if (array->role == OB_IN)
        resident->input_hash[which] = hash(resident->address[which], ob_array_bytes(array));
    if (array->role == OB_INOUT) {
        resident->pristine[which] = ob_device_alloc(ob_array_bytes(array));
        overwrite(resident->pristine[which], resident->address[which], ob_array_bytes(array));
    }
}

void ob_resident_remove(struct ob_resident *resident, int which) {
    ob_map_leave(resident->arrays, which);
    if (resident->pristine[which])
        ob_device_free(resident->pristine[which]);
    resident->pristine[which] = NULL;
}

void ob_resident_reset(const struct ob_resident *resident) {
    for (int i = 0; i < resident->arrays->shape.count; i++) {
        const struct ob_array *array = &resident->arrays->shape.array[i];
        if (array->role == OB_RESULT)
            ob_poison(resident->arrays->data[i], array->width);
        else if (array->role != OB_IN)
            overwrite(resident->address[i], resident->pristine[i], ob_array_bytes(array));
    }
}

uint64_t ob_resident_digest(const struct ob_resident *resident) {
    uint64_t digest = 0;
    for (int i = 0; i < resident->arrays->shape.count; i++) {
        const struct ob_array *array = &resident->arrays->shape.array[i];
        uint64_t part = 0;
        if (array->role == OB_RESULT)
            memcpy(&part, resident->arrays->data[i], array->width);
        else if (ob_is_output(array))
            part = hash(resident->address[i], ob_array_bytes(array));
        digest = digest * UINT64_C(0xBF58476D1CE4E5B9) + part;
    }
    return digest;
}

void ob_resident_require_intact(const struct ob_resident *resident) {
    for (int i = 0; i < resident->arrays->shape.count; i++) {
        const struct ob_array *array = &resident->arrays->shape.array[i];
        if (array->role != OB_RESULT)
            copy_guards(resident->arrays, i, false);
        ob_guards_require(resident->arrays, i);
        if (array->role == OB_IN &&
            hash(resident->address[i], ob_array_bytes(array)) != resident->input_hash[i])
            ob_input_changed(array);
    }
}
