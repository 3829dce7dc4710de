/* Saves, compares and restores the device's memory: each allocation that OMPT has reported, and
 * each variable that is declared for the target. */
#include "state.h"
#include <ob/device.h>

#include <float.h>
#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct buffer {
    char *memory;
    size_t bytes;
    int device; /* -1 for a declared variable, whose `memory` is the host's */
    char *before, *expected;
    char *unspoiled;  /* the state to go back to at the end, if that is not `before` */
    bool is_excluded; /* from the comparisons */
};

static void *live; /* a tree of buffers */
static size_t live_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct {
    struct buffer *buffer;
    size_t count;
    int device;
    double room;
} saved;

/* Buffers that overlap are equal, so any address within one finds it. */
static int by_address(const void *first, const void *second) {
    const struct buffer *a = first, *b = second;
    return (a->memory >= b->memory + b->bytes) - (b->memory >= a->memory + a->bytes);
}

void ob_state_add(void *memory, size_t bytes, int device) {
    struct buffer *buffer = memory && bytes ? malloc(sizeof *buffer) : NULL;
    if (!buffer)
        return;
    *buffer = (struct buffer){.memory = memory, .bytes = bytes, .device = device};
    pthread_mutex_lock(&lock);
    tsearch(buffer, &live, by_address);
    live_count++;
    pthread_mutex_unlock(&lock);
}

void ob_state_add_global(void *host, size_t bytes) {
    ob_state_add(host, bytes, -1);
}

static struct buffer *buffer_at(const void *memory) {
    struct buffer **found =
        tfind(&(struct buffer){.memory = (char *)memory, .bytes = 1}, &live, by_address);
    return found ? *found : NULL;
}

void ob_state_remove(void *memory) {
    pthread_mutex_lock(&lock);
    struct buffer *buffer = buffer_at(memory);
    if (buffer) {
        tdelete(buffer, &live, by_address);
        live_count--;
    }
    pthread_mutex_unlock(&lock);
    free(buffer);
}

/* Whole words where both are aligned, and then bytes. */
static size_t words_in(const char *a, const char *b, size_t bytes) {
    return ((uintptr_t)a | (uintptr_t)b) % sizeof(uint64_t) ? 0 : bytes / sizeof(uint64_t);
}

static void copy(char *to, const char *from, size_t bytes) {
    size_t words = words_in(to, from, bytes), tail = words * (sizeof(uint64_t) - 1);
    OB_EVERY_THREAD(is_device_ptr(to, from) device(saved.device))
    for (size_t i = 0; i < bytes - tail; i++)
        if (i < words)
            ((uint64_t *)to)[i] = ((const uint64_t *)from)[i];
        else
            to[i + tail] = from[i + tail];
}

static bool differ(const char *a, const char *b, size_t bytes) {
    size_t words = words_in(a, b, bytes), tail = words * (sizeof(uint64_t) - 1);
    int found = 0;
    OB_EVERY_THREAD(is_device_ptr(a, b) device(saved.device) reduction(| : found))
    for (size_t i = 0; i < bytes - tail; i++)
        found |= i < words ? ((const uint64_t *)a)[i] != ((const uint64_t *)b)[i]
                           : a[i + tail] != b[i + tail];
    return found;
}

static char *copy_of(const struct buffer *buffer) {
    saved.room -= (double)buffer->bytes;
    char *memory = saved.room < 0 ? NULL : omp_target_alloc(buffer->bytes, saved.device);
    if (memory)
        copy(memory, buffer->memory, buffer->bytes);
    return memory;
}

static void list_buffer(const void *node, VISIT visit, int depth) {
    (void)depth;
    struct buffer buffer = **(struct buffer *const *)node;
    if ((visit == postorder || visit == leaf) &&
        (buffer.device < 0 || buffer.device == saved.device))
        saved.buffer[saved.count++] = buffer;
}

#define EACH_SAVED(buffer) \
    for (struct buffer *buffer = saved.buffer; buffer < saved.buffer + saved.count; buffer++)

bool ob_state_save(int device, double room) {
    saved.device = device;
    saved.room = room;
    pthread_mutex_lock(&lock);
    saved.buffer = calloc(live_count + 1, sizeof *saved.buffer);
    if (saved.buffer)
        twalk(live, list_buffer);
    pthread_mutex_unlock(&lock);
    EACH_SAVED (buffer) {
        if (buffer->device < 0)
            buffer->memory = omp_get_mapped_ptr(buffer->memory, device);
        buffer->bytes = buffer->memory ? buffer->bytes : 0;
        buffer->before = buffer->bytes ? copy_of(buffer) : NULL;
        if (buffer->bytes && !buffer->before) {
            ob_state_forget();
            return false;
        }
    }
    return saved.buffer;
}

static bool is_compared(const struct buffer *buffer) {
    return buffer->bytes && !buffer->is_excluded;
}

bool ob_state_expect(size_t *changed_bytes) {
    bool fits = true;
    *changed_bytes = 0;
    EACH_SAVED (buffer)
        if (is_compared(buffer) && differ(buffer->memory, buffer->before, buffer->bytes)) {
            *changed_bytes += buffer->bytes;
            fits = fits && (buffer->expected = copy_of(buffer));
            copy(buffer->memory, buffer->before, buffer->bytes);
        }
    if (!fits)
        ob_state_forget();
    return fits;
}

static bool holds(const struct buffer *buffer, const void *address) {
    return (size_t)((const char *)address - buffer->memory) < buffer->bytes;
}

void ob_exclude_from_comparison(const void *address) {
    EACH_SAVED (buffer)
        buffer->is_excluded |= holds(buffer, address);
}

bool ob_is_in_snapshot(const void *address) {
    EACH_SAVED (buffer)
        if (buffer->bytes && (uintptr_t)address - (uintptr_t)buffer->memory <= buffer->bytes)
            return true;
    return false;
}

bool ob_get_snapshot_buffer(size_t index, void **address, size_t *bytes) {
    if (index >= saved.count)
        return false;
    *address = saved.buffer[index].memory;
    *bytes = saved.buffer[index].bytes;
    return true;
}

bool ob_state_spoil(const void *output, void *const *others, int count) {
    EACH_SAVED (buffer) {
        int sharers = 0;
        for (int i = 0; i < count; i++)
            sharers += holds(buffer, others[i]);
        char *spoiled =
            holds(buffer, output) && sharers == 1 && !buffer->unspoiled ? copy_of(buffer) : NULL;
        if (!spoiled)
            continue;
        size_t bytes = buffer->bytes;
        OB_EVERY_THREAD(is_device_ptr(spoiled) device(saved.device))
        for (size_t i = 0; i < bytes; i++)
            spoiled[i] ^= 1;
        buffer->unspoiled = buffer->before, buffer->before = spoiled;
        copy(buffer->memory, spoiled, bytes);
        return true;
    }
    return false;
}

static double real_at(const char *bytes, size_t width) {
    union {
        float narrow;
        double wide;
    } real = {0};
    memcpy(&real, bytes, width);
    return width == sizeof(float) ? real.narrow : real.wide;
}

/* Reads three states of a buffer as reals. Equal terms all round the same way, so the error can
 * grow with their number. It may never be a thousandth of the largest change, so that work which is
 * skipped or doubled always shows. */
static double excess_as(size_t width, const char *const states[3], size_t bytes, double terms) {
    const double epsilon = width == sizeof(float) ? FLT_EPSILON : DBL_EPSILON;
    const double smallest = width == sizeof(float) ? FLT_MIN : DBL_MIN; /* integers lie below it */
    const double inner =
        width == sizeof(float) ? 0x1p8 : 0x1p20; /* for loops that `terms` leaves out */
    const char *before = states[0], *expected = states[1], *now = states[2];
    size_t end = bytes - bytes % width;
    double change = 0, worst = memcmp(now + end, expected + end, bytes - end) ? INFINITY : 0;
    for (size_t at = 0; at < end; at += width) {
        double value = real_at(expected + at, width), step = value - real_at(before + at, width);
        change = fmax(change, fmin(fabs(step), fabs(value)));
    }
    for (size_t at = 0; at < end; at += width) {
        if (!memcmp(now + at, expected + at, width))
            continue;
        double value = real_at(expected + at, width),
               error = fabs(real_at(now + at, width) - value);
        double allowed =
            fmin(epsilon * fmax(inner, terms / 4) * fmax(fabs(value), change), change / 1000);
        bool real = isfinite(error) && (error >= smallest || error == 0);
        worst = fmax(worst, real ? fmax(error / allowed, DBL_MIN) : INFINITY);
    }
    return worst;
}

static double excess_of(const struct buffer *buffer, int rounds, double terms) {
    char *host = rounds && buffer->expected ? malloc(3 * buffer->bytes) : NULL;
    if (!host)
        return INFINITY;
    const char *states[] = {buffer->before, buffer->expected, buffer->memory};
    for (int i = 0; i < 3; i++) {
        omp_target_memcpy(host, states[i], buffer->bytes, i * buffer->bytes, 0,
                          omp_get_initial_device(), saved.device);
        states[i] = host + i * buffer->bytes;
    }
    double excess = INFINITY;
    if (rounds & OB_ROUNDS_FLOAT)
        excess = excess_as(sizeof(float), states, buffer->bytes, terms);
    if (rounds & OB_ROUNDS_DOUBLE)
        excess = fmin(excess, excess_as(sizeof(double), states, buffer->bytes, terms));
    free(host);
    return excess;
}

double ob_state_compare(int rounds, double terms) {
    double worst = 0;
    EACH_SAVED (buffer) {
        const char *right = buffer->expected ? buffer->expected : buffer->before;
        bool differs = is_compared(buffer) && differ(buffer->memory, right, buffer->bytes);
        if (differs)
            worst = fmax(worst, excess_of(buffer, rounds, terms));
        if (differs || buffer->expected)
            copy(buffer->memory, buffer->before, buffer->bytes);
    }
    return worst;
}

void ob_state_rewind(void) {
    EACH_SAVED (buffer)
        if (buffer->expected)
            copy(buffer->memory, buffer->before, buffer->bytes);
}

void ob_restore_snapshot(void) {
    EACH_SAVED (buffer)
        if (buffer->bytes)
            copy(buffer->memory, buffer->before, buffer->bytes);
}

void ob_apply_expected_results(void) {
    EACH_SAVED (buffer)
        if (buffer->expected)
            copy(buffer->memory, buffer->expected, buffer->bytes);
}

void ob_state_forget(void) {
    EACH_SAVED (buffer) {
        if (buffer->unspoiled) {
            copy(buffer->memory, buffer->unspoiled, buffer->bytes);
            omp_target_free(buffer->unspoiled, saved.device);
        }
        if (buffer->before)
            omp_target_free(buffer->before, saved.device);
        if (buffer->expected)
            omp_target_free(buffer->expected, saved.device);
    }
    free(saved.buffer);
    saved.buffer = NULL;
    saved.count = 0;
}
