#include "results/totals.h"

const Field totals_fields[] = {
    FIELD(RoundTotals, program_s),
    FIELD(RoundTotals, kernel_s),
    FIELD(RoundTotals, transfer_s),
    COUNT_FIELD(RoundTotals, bytes_to_device),
    COUNT_FIELD(RoundTotals, bytes_from_device),
    COUNT_FIELD(RoundTotals, finished),
    {0},
};
