#include "marks.h"

#include <ob/device.h>
#include <ob/observe.h>

static unsigned char host_marks[OB_MARKS], *device_marks;

static bool uses_host(void) {
    return omp_get_default_device() == omp_get_initial_device();
}

void ob_marks_lend(const struct ob_kernel *observed) {
    if (!device_marks && !uses_host()) {
        device_marks = ob_device_alloc(OB_MARKS);
        ob_marks_collect();
    }
    observed->observe(host_marks, device_marks);
}

struct ob_workers ob_marks_collect(void) {
    unsigned char *marks = uses_host() ? host_marks : device_marks;
    size_t teams = 0, threads = 0;
    OB_EVERY_THREAD(is_device_ptr(marks) reduction(+ : teams, threads))
    for (int i = 0; i < OB_MARKS; i++)
        if (marks[i]) {
            marks[i] = 0;
            threads += i < OB_TEAM_MARKS;
            teams += i >= OB_TEAM_MARKS;
        }
    return (struct ob_workers){teams <= OB_MAX_TEAMS ? teams : 0,
                               threads <= OB_MAX_THREADS ? threads : 0};
}

bool ob_marks_on_host(void) {
    for (int thread = 0; thread < OB_TEAM_MARKS; thread++)
        if (host_marks[thread])
            return true;
    return false;
}
