/* Each array is named for what happens to it on the device. The exit status is 0 if the results are
 * correct. These are the variable, kind, count and total_count of each unused operation:
 *
 * expected: overwritten unused-transfer 1 1
 * expected: halves unused-transfer 1 1
 * expected: periodic unused-transfer 4 6
 * expected: idle unused-transfer 1 1
 * expected: idle unused-allocation 1 1
 * expected: other_device unused-transfer 1 1
 * expected: other_device unused-allocation 1 1
 * expected: an unnamed array unused-allocation 1 3
 * expected: trailing unused-transfer 1 1
 */
#include <omp.h>

enum { N = 1024 };
static int overwritten[N], halves[N], partial[N], periodic[N], idle[N], other_device[N];
static int round_trip[N], forwarded[N], exposed[N];
int trailing[N];
#pragma omp declare target(trailing)

static int overwrite_before_kernel(void) {
#pragma omp target data map(to : overwritten) map(tofrom : halves) map(to : partial)
    {
        overwritten[0] = halves[0] = halves[N - 1] = partial[0] = 1;
#pragma omp target update to(overwritten, halves[0 : N / 2], partial[0 : N / 2])
#pragma omp target update to(halves[N / 2 : N / 2])
#pragma omp target
        halves[1] = overwritten[0] + halves[0] + halves[N - 1] + partial[0] + partial[N - 1];
    }
    return halves[1];
}

static int use_every_third_send(void) {
    int sum = 0;
#pragma omp target data map(alloc : periodic)
    for (int step = 1; step <= 6; step++) {
        periodic[0] = step;
#pragma omp target update to(periodic)
        if (step % 3 == 0) {
#pragma omp target map(tofrom : sum)
            sum += periodic[0];
        }
    }
    return sum;
}

/* The CPU plugin has four devices. */
static int launch_on_another_device(void) {
    int result = 0;
#pragma omp target data map(to : other_device) device(1)
#pragma omp target map(from : result) device(0)
    result = 1;
    return result;
}

static int copy_without_kernel(void) {
    int host = omp_get_initial_device();
    round_trip[0] = forwarded[0] = 1;
#pragma omp target data map(tofrom : round_trip)
    round_trip[0] = 0;
    int *first = omp_target_alloc(sizeof forwarded, 0);
    int *second = omp_target_alloc(sizeof forwarded, 1);
    omp_target_free(omp_target_alloc(sizeof forwarded, 0), 0);
    omp_target_memcpy(first, forwarded, sizeof forwarded, 0, 0, 0, host);
    omp_target_memcpy(second, first, sizeof forwarded, 0, 0, 1, 0);
    omp_target_free(first, 0);
    omp_target_memcpy(forwarded, second, sizeof forwarded, 0, 0, host, 1);
    omp_target_free(second, 1);
    return round_trip[0] + forwarded[0];
}

/* The host reads the CPU device's memory here, as a library's kernel would read a GPU's. */
static int read_through_device_pointer(void) {
    int *pointer = exposed, result = 0;
    exposed[0] = 1;
#pragma omp target data map(to : pointer[0 : N]) use_device_ptr(pointer)
    result = pointer[0];
    return result;
}

int main(void) {
    int sum = read_through_device_pointer() + overwrite_before_kernel() + use_every_third_send();
    sum += launch_on_another_device() + copy_without_kernel();
#pragma omp target enter data map(to : idle)
#pragma omp target exit data map(release : idle)
#pragma omp target update to(trailing)
    return sum != 1 + 4 + 9 + 1 + 2;
}
