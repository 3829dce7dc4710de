#include "pointers.h"
#include "mapping.h"
#include "profile.h"
#include "records.h"
#include "state.h"

#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SCANNED_WORDS = 512 };

static bool requires_unified_memory;
static void *attached_pointers;
static pthread_mutex_t attached_pointers_lock = PTHREAD_MUTEX_INITIALIZER;

void ob_record_unified_memory(void) {
    requires_unified_memory = true;
}

void ob_record_attached_pointer(const void *address) {
    pthread_mutex_lock(&attached_pointers_lock);
    ob_get_record(&attached_pointers, (struct ob_key){address, NULL}, sizeof(struct ob_key));
    pthread_mutex_unlock(&attached_pointers_lock);
}

struct address_range {
    uintptr_t begin, end;
};

/* The ranges of the address space that a kernel may be able to write, in ascending order. */
struct address_space {
    struct address_range *ranges;
    size_t count;
};

/* A GPU driver reserves the addresses of device memory without access rights, so only the
 * read-only ranges are excluded. */
static struct address_space read_address_space(void) {
    struct address_space space = {0};
    size_t bytes = 0, capacity;
    FILE *maps = fopen("/proc/self/maps", "r");
    FILE *ranges = open_memstream((char **)&space.ranges, &bytes);
    char *line = NULL, *rest;
    while (maps && ranges && getline(&line, &capacity, maps) > 0) {
        struct address_range range = {.begin = strtoull(line, &rest, 16)};
        range.end = strtoull(rest + 1, &rest, 16);
        if (strncmp(rest, " r-", 3) != 0)
            fwrite(&range, sizeof range, 1, ranges);
    }
    free(line);
    if (maps)
        fclose(maps);
    if (ranges)
        fclose(ranges);
    space.count = bytes / sizeof *space.ranges;
    return space;
}

static int compare_address_with_range(const void *key, const void *element) {
    const struct address_range *range = element;
    return ((uintptr_t)key >= range->end) - ((uintptr_t)key < range->begin);
}

static bool is_untracked_address(const struct address_space *space, const void *address) {
    return address && space->count &&
           bsearch(address, space->ranges, space->count, sizeof *space->ranges,
                   compare_address_with_range) &&
           !ob_is_in_snapshot(address);
}

/* Lower values than `min_address` are usually integers, or pairs of them. */
static bool is_untracked_pointer(const struct address_space *space, const void *word) {
    const uintptr_t min_address = (uintptr_t)1 << 40;
    return (uintptr_t)word >= min_address && is_untracked_address(space, word) &&
           !ob_find_record(&attached_pointers, (struct ob_key){word, NULL});
}

static size_t count_scanned_words(size_t bytes) {
    return bytes / sizeof(void *) < SCANNED_WORDS ? bytes / sizeof(void *) : SCANNED_WORDS;
}

static bool has_untracked_pointer(const struct address_space *space, const void *host_address,
                                  size_t bytes) {
    const void *words[SCANNED_WORDS];
    size_t count = count_scanned_words(bytes);
    memcpy((void *)words, host_address, count * sizeof *words);
    for (size_t i = 0; i < count; i++)
        if (is_untracked_pointer(space, words[i]))
            return true;
    return false;
}

/* Returns a description of the untracked memory that map item `index` refers to, or null. */
static const char *describe_untracked_item(const struct ob_start *start, int index,
                                           const struct address_space *space) {
    const char *foreign = "memory that OpenMP did not allocate on its device";
    const struct ob_maps *maps = &start->arguments.maps;
    const void *address = ob_get_device_address(start, index);
    int64_t kind = maps->kinds[index];
    /* The items of is_device_ptr and has_device_addr have the same map type as an explicitly
     * firstprivate scalar. Only their value distinguishes them. */
    if (kind & OB_MAP_LITERAL)
        return !(kind & OB_MAP_IMPLICIT) && maps->bytes[index] == sizeof address &&
                       is_untracked_address(space, address)
                   ? foreign
                   : NULL;
    if (kind & OB_MAP_PRIVATE)
        return kind & OB_MAP_TO &&
                       has_untracked_pointer(space, maps->starts[index], maps->bytes[index])
                   ? foreign
                   : NULL;
    if (!address || ob_is_in_snapshot(address))
        return NULL;
    if (address != maps->starts[index])
        return foreign; /* omp_target_associate_ptr */
    if (requires_unified_memory)
        return "host memory directly, under `requires unified_shared_memory`";
    /* A mapper may omit the first member of a structure. */
    return maps->mappers && maps->mappers[index] ? NULL : "memory that is not mapped";
}

const char *ob_find_untracked_argument(const struct ob_start *start) {
    static char reason[OB_NAME_BYTES + 128];
    const struct ob_maps *maps = &start->arguments.maps;
    struct address_space space = read_address_space();
    const char *description = NULL;
    for (int i = 0; i < (int)start->arguments.count && !description; i++) {
        description = describe_untracked_item(start, i, &space);
        if (!description)
            continue;
        char name[OB_NAME_BYTES];
        ob_ledger_name(name, maps->names ? maps->names[i] : NULL);
        snprintf(reason, sizeof reason, "it uses %s, which a replay cannot restore: %s",
                 description, *name ? name : "an unnamed variable");
    }
    free(space.ranges);
    return description ? reason : NULL;
}

static bool invalidate_pointers_in_buffer(const struct address_space *space, void *buffer,
                                          size_t bytes, int device) {
    /* Not null, so that a test for null does not hide the access; and small, in case the word is an
     * integer after all. */
    const uintptr_t invalid_address = 1;
    const void *words[SCANNED_WORDS];
    size_t count = count_scanned_words(bytes);
    int host = omp_get_initial_device();
    bool found = false;
    if (count)
        omp_target_memcpy((void *)words, buffer, count * sizeof *words, 0, 0, host, device);
    for (size_t i = 0; i < count; i++)
        if (is_untracked_pointer(space, words[i])) {
            omp_target_memcpy(buffer, &invalid_address, sizeof *words, i * sizeof *words, 0, device,
                              host);
            found = true;
        }
    return found;
}

bool ob_invalidate_untracked_pointers(int device) {
    struct address_space space = read_address_space();
    bool found = false;
    void *buffer;
    size_t bytes;
    for (size_t index = 0; ob_get_snapshot_buffer(index, &buffer, &bytes); index++)
        found |= invalidate_pointers_in_buffer(&space, buffer, bytes, device);
    free(space.ranges);
    return found;
}
