/* Sends an array once, copies it repeatedly within a device and to the last device, and fetches it
 * once. The exit status is 0 if it arrives unchanged. */
#include <omp.h>
#include <string.h>

enum { N = 1 << 20, COPY_COUNT = 20 };
static int input[N], output[N];

int main(void) {
    int host = omp_get_initial_device(), device = omp_get_default_device();
    int last_device = omp_get_num_devices() - 1;
    int *source = omp_target_alloc(sizeof input, device);
    int *local_copy = omp_target_alloc(sizeof input, device);
    int *remote_copy = omp_target_alloc(sizeof input, last_device);
    for (int i = 0; i < N; i++)
        input[i] = i;
    omp_target_memcpy(source, input, sizeof input, 0, 0, device, host);
#pragma omp target teams distribute parallel for is_device_ptr(source)
    for (int i = 0; i < N; i++)
        source[i] = i;
    for (int copy = 0; copy < COPY_COUNT; copy++) {
        omp_target_memcpy(local_copy, source, sizeof input, 0, 0, device, device);
        omp_target_memcpy(remote_copy, local_copy, sizeof input, 0, 0, last_device, device);
    }
    omp_target_memcpy(output, remote_copy, sizeof output, 0, 0, host, last_device);
    return memcmp(input, output, sizeof input) != 0;
}
