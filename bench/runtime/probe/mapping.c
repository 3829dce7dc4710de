#include "mapping.h"
#include "records.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

int64_t *ob_clear_map_bits(int64_t *result, const int64_t *kinds, int count, int64_t bits) {
    for (int i = 0; i < count; i++)
        result[i] = kinds[i] & ~bits;
    return result;
}

static void *duplicate_array(const void *array, size_t bytes) {
    return array ? memcpy(ob_allocate_zeroed(bytes), array, bytes) : NULL;
}

struct ob_start ob_retain_variables(const struct ob_start *start) {
    struct ob_start retained = *start;
    struct ob_maps *maps = &retained.arguments.maps;
    int count = (int)start->arguments.count;
    /* Clang's arrays are on the stack, where those of the next launch overwrite them. */
    maps->bases = duplicate_array(maps->bases, count * sizeof *maps->bases);
    maps->starts = duplicate_array(maps->starts, count * sizeof *maps->starts);
    maps->bytes = duplicate_array(maps->bytes, count * sizeof *maps->bytes);
    maps->kinds = duplicate_array(maps->kinds, count * sizeof *maps->kinds);
    maps->mappers = duplicate_array(maps->mappers, count * sizeof *maps->mappers);
    OB_NEXT_DEFINITION(void, __tgt_target_data_begin_mapper, OB_MAP_PARAMETERS)
    (start->place, start->device, count, maps->bases, maps->starts, maps->bytes, maps->kinds,
     maps->names, maps->mappers);
    return retained;
}

void ob_release_variables(const struct ob_start *retained, bool copy_back) {
    const struct ob_maps *maps = &retained->arguments.maps;
    int count = (int)retained->arguments.count;
    ob_clear_map_bits(maps->kinds, maps->kinds, count, copy_back ? 0 : OB_MAP_FROM | OB_MAP_DELETE);
    OB_NEXT_DEFINITION(void, __tgt_target_data_end_mapper, OB_MAP_PARAMETERS)
    (retained->place, retained->device, count, maps->bases, maps->starts, maps->bytes, maps->kinds,
     maps->names, maps->mappers);
    free((void *)maps->bases);
    free((void *)maps->starts);
    free(maps->bytes);
    free(maps->kinds);
    free((void *)maps->mappers);
}

int ob_resolve_device(int64_t device) {
    return device < 0 ? omp_get_default_device() : (int)device;
}

int ob_get_launch_device(const struct ob_start *start) {
    return ob_resolve_device(start->device);
}

void *ob_get_device_address(const struct ob_start *start, int index) {
    const struct ob_maps *maps = &start->arguments.maps;
    void *mapped = maps->kinds[index] & OB_MAP_LITERAL
                       ? NULL
                       : omp_get_mapped_ptr(maps->starts[index], ob_get_launch_device(start));
    return mapped ? mapped : maps->starts[index];
}
