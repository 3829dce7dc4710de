/* Saves, compares and restores the device memory that a region can modify. */
#ifndef OB_STATE_H
#define OB_STATE_H

#include <stdbool.h>
#include <stddef.h>

void ob_state_add(void *memory, size_t bytes, int device);
void ob_state_remove(void *memory);
void ob_state_add_global(void *host, size_t bytes);

/* Each returns false, having let go of everything, if the device has no room for the copy. */
bool ob_state_save(int device, double room);
bool ob_state_expect(size_t *changed_bytes);

/* Returns true if `address` is within a buffer of the snapshot, or one past its end. */
bool ob_is_in_snapshot(const void *address);

/* Stores the device address and size of the snapshot's buffer `index`. Returns false if `index` is
 * out of range. */
bool ob_get_snapshot_buffer(size_t index, void **address, size_t *bytes);

/* Makes the comparisons ignore the buffer of the snapshot that holds `address`. */
void ob_exclude_from_comparison(const void *address);

/* Fills the buffer that holds `output` with other bytes, until the state is forgotten. False if the
 * buffer also holds one of `others`, or there is no room. */
bool ob_state_spoil(const void *output, void *const *others, int count);

/* The types in which another order of additions may round differently. */
enum { OB_ROUNDS_FLOAT = 1, OB_ROUNDS_DOUBLE = 2 };

/* The largest difference from what was expected, as a multiple of what rounding may explain in a
 * sum of `terms`. It is 0 if every byte is the same. Restores the saved state. */
double ob_state_compare(int rounds, double terms);

/* Restores what the expected launch changed. */
void ob_state_rewind(void);

/* Restores every buffer. */
void ob_restore_snapshot(void);

/* Sets device memory to the expected results. */
void ob_apply_expected_results(void);

void ob_state_forget(void);

#endif
