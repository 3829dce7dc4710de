/* Transfers that are partly redundant, so that dropping them changes the printed results.
 * tests/transfers.bats replaces each marker comment with the directive that the advice gives. */
#include <stdio.h>

enum { N = 1 << 18, STEP_COUNT = 20 };
static int input_data[N], output_data[N], sparse_data[N], staged_data[N], work_data[N];

static void repeat_computation(const int *input, int *output) {
    /* enter input */
    /* enter output */
    for (int step = 0; step < STEP_COUNT; step++) {
#pragma omp target map(to : input[0 : N]) map(tofrom : output[0 : N])
        for (int i = 0; i < N; i++)
            output[i] = input[i] + i;
    }
    /* exit input */
    /* exit output */
    printf("%d\n", output[N - 1]);
}

static void update_every_tenth_step(int *sparse) {
    /* enter sparse */
    for (int step = 0; step < STEP_COUNT; step++) {
#pragma omp target map(tofrom : sparse[0 : N])
        for (int i = 0; i < N; i++)
            sparse[i] += step % 10 == 9;
        /* fetch sparse */
        printf("%d\n", sparse[step]);
    }
    /* exit sparse */
}

static void run_stage(int *staged) {
#pragma omp target enter data map(to : staged[0 : N])
#pragma omp target
    for (int i = 0; i < N; i++)
        staged[i] += 1 + staged[i] / 8;
#pragma omp target exit data map(from : staged[0 : N])
}

static void run_stages(int *staged) {
    /* enter staged */
    for (int step = 0; step < STEP_COUNT; step++) {
        /* fetch staged */
        staged[0] += step;
        /* send staged */
        run_stage(staged);
        run_stage(staged);
    }
    /* exit staged */
    printf("%d\n", staged[0]);
}

static void reset_by_sending(int *work) {
    for (int step = 0; step < STEP_COUNT; step++) {
        int last_value;
#pragma omp target map(to : work[0 : N]) map(from : last_value)
        for (int i = 0; i < N; i++)
            last_value = work[i] += 1 + step;
        printf("%d\n", last_value);
    }
}

int main(void) {
    /* This construct prevents a data placement, so the advice comes from the profile alone. */
#pragma omp parallel num_threads(1)
    {
        repeat_computation(input_data, output_data);
        update_every_tenth_step(sparse_data);
        run_stages(staged_data);
        reset_by_sending(work_data);
    }
}
