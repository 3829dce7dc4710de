/* The device that this process measures on. */
#ifndef OB_DEVICE_H
#define OB_DEVICE_H

#include <stdbool.h>
#include <stddef.h>

/* A loop over all of the device. GCC gives a GPU's lanes work only under simd. */
#define OB_DIRECTIVE(...) _Pragma(#__VA_ARGS__)
#ifdef __clang__
#define OB_EVERY_THREAD(...) OB_DIRECTIVE(omp target teams distribute parallel for __VA_ARGS__)
#else
#define OB_EVERY_THREAD(...) OB_DIRECTIVE(omp target teams distribute parallel for simd __VA_ARGS__)
#endif

struct ob_device {
    char name[128];
    char identity[64]; /* tells apart two cards of one model */
    bool gpu;
    int units;       /* multiprocessors or cores; 0 if unknown */
    size_t capacity; /* threads that it holds at once; 0 if unknown */
    size_t cache;    /* bytes of its last cache */
    size_t memory;   /* bytes free; 0 if it has the host's, or unknown */
};

/* Starts the default device, and reports what it is. Quits if offload does not work. */
void ob_device_open(void);

/* Makes the host the default device, or the device again. */
void ob_device_use_host(bool on_host);

const struct ob_device *ob_device(void);

/* Makes the host's idle OpenMP threads sleep at once, so that they do not spin beside a GPU's
 * launches or a library's own threads; or lets them wait as the user's settings say. */
void ob_host_rest(bool resting);

/* libomptarget's CPU device copies each image that it loads to /tmp, and leaves it there. */
void ob_device_tidy(void);

/* Waits for regions that were launched with nowait. */
void ob_device_wait(void);

/* Leaves nothing of a kernel's arrays in the device's caches. */
void ob_device_evict(void);

/* Device memory that is not mapped to the host. Quits if there is none. */
void *ob_device_alloc(size_t bytes);
void ob_device_free(void *memory);

#endif
