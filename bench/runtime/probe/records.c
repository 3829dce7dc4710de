#include "records.h"
#include <ob/kernel.h>

#include <search.h>
#include <stdlib.h>
#include <string.h>

void *ob_allocate_zeroed(size_t bytes) {
    void *memory = calloc(1, bytes ? bytes : 1);
    if (!memory)
        ob_quit("crashed", "cannot allocate %zu bytes of host memory", bytes);
    return memory;
}

static int compare_keys(const void *a, const void *b) {
    return memcmp(a, b, sizeof(struct ob_key));
}

void *ob_find_record(void **tree, struct ob_key key) {
    void **node = tfind(&key, tree, compare_keys);
    return node ? *node : NULL;
}

void *ob_get_record(void **tree, struct ob_key key, size_t bytes) {
    struct ob_key *record = ob_find_record(tree, key);
    if (record)
        return record;
    record = ob_allocate_zeroed(bytes);
    *record = key;
    return *(void **)tsearch(record, tree, compare_keys);
}

void ob_remove_record(void **tree, const void *record) {
    tdelete(record, tree, compare_keys);
}
