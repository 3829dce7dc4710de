/* Heap records, and libc search trees of records that are keyed by two addresses. */
#ifndef OB_RECORDS_H
#define OB_RECORDS_H

#include <stddef.h>

/* The first member of every record in a tree. */
struct ob_key {
    const void *first, *second;
};

/* Returns `bytes` zeroed bytes. Terminates the process if the allocation fails. */
void *ob_allocate_zeroed(size_t bytes);

/* Returns the record with `key`, or null. */
void *ob_find_record(void **tree, struct ob_key key);

/* Returns the record with `key`. If there is none, inserts a zeroed one of size `bytes`. */
void *ob_get_record(void **tree, struct ob_key key, size_t bytes);

/* Removes `record` from `tree`. The caller frees it. */
void ob_remove_record(void **tree, const void *record);

#endif
