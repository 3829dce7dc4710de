/* Turns what is known of a kernel's variant, and what the runtime reports of it, into a row. */
#ifndef KERNEL_ROW_H
#define KERNEL_ROW_H

#include "run/kernel.h"
#include "run/runner.h"

/* What it takes to allocate, send, fetch and release a size's arrays. */
typedef struct {
    double mapping_s, to_device, from_device;
} Mapping;

extern const Field mapping_fields[];

Row *kernel_row_new(const Testbed *testbed, const Kernel *kernel, const Candidate *candidate,
                    const Unit *unit, double size);

/* Takes the status and the samples of any visit. */
Visit kernel_row_take_visit(Row *row, const Reply *reply);

/* Takes all else that a row's first visit saw. */
void kernel_row_take_survey(Row *row, const Reply *reply, const Unit *unit,
                            const GPtrArray *targets, Mapping mapping);

#endif
