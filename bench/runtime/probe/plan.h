/* Parses the file that OFFBENCH_PLAN names. Its first line is the number of bytes that snapshots
 * may use. Each further line is one call to replay:
 *
 *   REGION CALL ROUNDING OUTPUTS TEMPORARIES COPY...
 *
 * ROUNDING is a set of OB_ROUNDS_FLOAT and OB_ROUNDS_DOUBLE. OUTPUTS lists the write-only arrays,
 * as ",a,b,", and TEMPORARIES those whose contents are not compared. Each COPY gets one turn, and
 * the first computes the expected results. */
#ifndef OB_PLAN_H
#define OB_PLAN_H

#include <stdbool.h>

struct ob_plan_entry {
    int index; /* in the file, from 0 */
    int rounding;
    long region, call;
    const char *outputs, *temporaries;
    int turn_count, *copies;
    double snapshot_limit; /* in bytes */
};

/* Returns the entry for call number `call` of `region`, or null if that call is not replayed. */
const struct ob_plan_entry *ob_find_plan_entry(int region, long call);

/* Returns true if `list`, such as ",a,b,", has the array of the map item `name`, such as "a[0:n]".
 */
bool ob_lists_array(const char *list, const char *name);

#endif
