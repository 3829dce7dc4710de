#ifndef SUITES_H
#define SUITES_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Each returns its number of failures. */
int test_statistics(void);
int test_rounds(void);
int test_proofs(void);
int test_dependences(void);
int test_reshaping(void);
int test_restructuring(void);
int test_data_placement(void);
int test_rewrites(void);
int test_models(void);
int test_sheets(void);
int test_judging(void);
int test_causes(void);
int test_outputs(void);
int test_verification(void);
int test_transfer_advice(void);
int test_program_comparison(void);

#endif
