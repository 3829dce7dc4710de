#include "suites.h"

int main(void) {
    /* This suite starts many processes, and a fork takes longer once the heap has grown. */
    int failure_count = test_verification();
    failure_count += test_rewrites() + test_statistics() + test_rounds() + test_proofs() +
                     test_dependences() + test_reshaping() + test_restructuring() +
                     test_data_placement() + test_models() + test_sheets() + test_judging() +
                     test_causes() + test_outputs() + test_transfer_advice() +
                     test_program_comparison();
    return failure_count != 0;
}
