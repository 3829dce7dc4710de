/* The result of a patch's verification, as plain text. */
#ifndef REPORT_VERIFICATION_H
#define REPORT_VERIFICATION_H

#include "results/totals.h"
#include "run/project.h"
#include "run/verification.h"

typedef struct {
    RoundTotals before, after; /* `after.finished` is 0 if the patched program has no profile */
    double limit_s; /* that the patched program's work takes at the device's limits; or NaN */
    bool places_data;
} PatchProfiles;

void verification_print(const Project *project, const PatchVerification *patch,
                        PatchProfiles profiles);

/* Prints the state of the patch that changes only directives. */
void verification_print_alternative(const PatchVerification *patch);

#endif
