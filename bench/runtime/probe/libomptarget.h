/* The binary interface between Clang's generated code and libomptarget. */
#ifndef OB_LIBOMPTARGET_H
#define OB_LIBOMPTARGET_H

#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

/* Clang's ident_t. The text is ";FILE;FUNCTION;LINE;COLUMN;;". */
struct ob_place {
    int32_t reserved[4];
    const char *text;
};

/* The map clauses of a construct. A name is ";a[0:n];FILE;LINE;COLUMN;;". */
struct ob_maps {
    void **bases, **starts;
    int64_t *bytes, *kinds;
    const char **names;
    void **mappers;
};

enum {
    OB_MAP_TO = 0x1,
    OB_MAP_FROM = 0x2,
    OB_MAP_ALWAYS = 0x4,
    OB_MAP_DELETE = 0x8,
    OB_MAP_RETURN_ADDRESS = 0x40, /* use_device_ptr or use_device_addr */
    OB_MAP_PRIVATE = 0x80,
    OB_MAP_LITERAL = 0x100,
    OB_MAP_IMPLICIT = 0x200,
};

/* Clang's __tgt_kernel_arguments. */
struct ob_arguments {
    uint32_t version, count;
    struct ob_maps maps;
    uint64_t trips, flags;
    uint32_t teams[3], threads[3], team_memory;
};

/* One call of __tgt_target_kernel. */
struct ob_start {
    struct ob_place *place;
    int64_t device;
    int teams, threads;
    void *code;
    struct ob_arguments arguments;
};

#define OB_KERNEL_PARAMETERS \
    struct ob_place *place, int64_t device, int teams, int threads, void *code, \
        struct ob_arguments *arguments

#define OB_MAP_PARAMETERS \
    struct ob_place *place, int64_t device, int count, void **bases, void **starts, \
        int64_t *bytes, int64_t *kinds, const char **names, void **mappers

/* Evaluates to libomptarget's definition of the function `name`, which the probe interposes. The
 * variadic arguments are its parameters. */
#define OB_NEXT_DEFINITION(type, name, ...) \
    ({ \
        static void *_Atomic next; \
        (type(*)(__VA_ARGS__))(next ? next : (next = dlsym(RTLD_NEXT, #name))); \
    })

#endif
