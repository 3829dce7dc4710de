#include "expected.h"
#include "arrays.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static size_t whole_pages(size_t bytes) {
    enum { PAGE = 4096 };
    return (bytes + PAGE - 1) / PAGE * PAGE;
}

static size_t plane_bytes(const struct ob_array *array) {
    return ob_is_output(array) ? whole_pages(ob_array_bytes(array)) : 0;
}

struct ob_expected ob_expected_open(const char *path, const struct ob_shape *shape, bool writable) {
    size_t passed = whole_pages(sizeof(struct ob_passed));
    size_t head = passed + whole_pages(shape->count * sizeof(struct ob_allowance));
    struct ob_expected expected = {.bytes = head};
    for (int i = 0; i < shape->count; i++)
        expected.bytes += 2 * plane_bytes(&shape->array[i]);

    int file = open(path, O_RDWR);
    if (file < 0 || (writable && ftruncate(file, (off_t)expected.bytes)))
        ob_quit("crashed", "cannot open the reference: %s", strerror(errno));
    char *base = mmap(NULL, expected.bytes, PROT_READ, MAP_SHARED, file, 0);
    if (base == MAP_FAILED ||
        mprotect(base, writable ? expected.bytes : passed, PROT_READ | PROT_WRITE))
        ob_quit("crashed", "cannot map the reference: %s", strerror(errno));
    close(file);

    expected.passed = (struct ob_passed *)base;
    expected.allowance = (struct ob_allowance *)(base + passed);
    char *next = base + head;
    for (int i = 0; i < shape->count; i++) {
        expected.plain[i] = next;
        expected.wide[i] = next + plane_bytes(&shape->array[i]);
        next += 2 * plane_bytes(&shape->array[i]);
    }
    return expected;
}

void ob_expected_close(struct ob_expected *expected) {
    munmap(expected->passed, expected->bytes);
}
